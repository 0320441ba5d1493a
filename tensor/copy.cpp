// Chooses how to copy: by rows, by transposing planes, or, for any other permutation, with xtensor.
#include <tapegrad/tensor/copy.hpp>
#include <tapegrad/tensor/elementwise.hpp>
#include <tapegrad/tensor/kernels/arithmetic.hpp>
#include <tapegrad/tensor/kernels/matmul.hpp>
#include <tapegrad/tensor/layout.hpp>
#include <tapegrad/tensor/xtensor_view.hpp>

#include <algorithm>
#include <array>

namespace tapegrad {
namespace {

void copy_transposing(const Array& to, const Array& from, const Layout& layout) {
  const DType dtype = to.dtype();
  const auto transpose = kernels::matmul(dtype).transpose;
  void* out = to.mutable_data();
  layout.for_each_plane(1, 16, [&](int64_t plane, int64_t begin, int64_t end) {
    transpose(advance(out, layout.offset(0, plane) + begin * layout.row_stride(0), dtype),
              layout.row_stride(0), advance(from.data(), layout.offset(1, plane) + begin, dtype),
              layout.column_stride(1), end - begin, layout.columns());
  });
}

void copy_permuting(const Array& to, const Array& from, const Layout& layout) {
  with_type(to.dtype(), [&]<class T>() {
    auto target = xtensor_view(to.mutable_data<T>(), layout.sizes(), layout.strides(0));
    const auto source = xtensor_view(from.data<T>(), layout.sizes(), layout.strides(1));
    std::copy(source.begin(), source.end(), target.begin());
  });
}

template <class From>
void require_fits_int64(const From* values, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    if (values[i] >= From(-0x1p63) && values[i] < From(0x1p63)) continue;
    fail("to", "element ", i, " is ", values[i], ", which int64 cannot hold; clamp it first");
  }
}

}  // namespace

void copy_into(const char* op, const Array& to, const Array& from) {
  require_same_dtype(op, to.dtype(), from.dtype());
  if (to.numel() > 0 && !(to.is_contiguous() && from.is_contiguous())) {
    const Layout layout(to.shape(), std::array{&to, &from});
    if (layout.column_stride(0) > 1) return copy_permuting(to, from, layout);
    if (layout.column_stride(1) > 1) {
      return layout.row_stride(1) == 1 ? copy_transposing(to, from, layout)
                                       : copy_permuting(to, from, layout);
    }
  }
  elementwise_into(op, kernels::arithmetic(to.dtype()).copy, to, {from});
}

Array copy_of(const Array& array) {
  Array copy("clone", array.shape(), array.dtype());
  copy_into("clone", copy, array);
  return copy;
}

Array converted(const Array& array, DType dtype) {
  const Packed packed(array);
  Array result("to", array.shape(), dtype);
  if (dtype == int64 && array.dtype() == float32)
    require_fits_int64(packed.data<float>(), array.numel());
  if (dtype == int64 && array.dtype() == float64)
    require_fits_int64(packed.data<double>(), array.numel());
  const auto convert = kernels::arithmetic(dtype).convert;
  void* out = result.mutable_data();
  parallel_for(array.numel(), cycles_per_element, 64, [&](int64_t begin, int64_t end) {
    convert(end - begin, advance(out, begin, dtype), advance(packed.data(), begin, array.dtype()),
            array.dtype());
  });
  return result;
}

Array filled(const char* op, const Shape& shape, Number value, DType dtype) {
  Array array(op, shape, dtype);
  elementwise_into(op, kernels::arithmetic(dtype).copy, array, {value});
  return array;
}

}  // namespace tapegrad
