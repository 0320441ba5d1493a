// Gathering and scattering along one axis.
#include <tapegrad/tensor/copy.hpp>
#include <tapegrad/tensor/indexing.hpp>
#include <tapegrad/tensor/parallel.hpp>

#include <algorithm>

namespace tapegrad {
namespace {

// Calls work(n, at) for each label n, where `at` is the offset of the element that it names.
template <class Work>
void for_each_label(const AroundAxis& parts, const Array& labels, const Work& work) {
  const Packed packed(labels);
  for (int64_t outer = 0, n = 0; outer < parts.outer; ++outer) {
    for (int64_t i = 0; i < parts.inner; ++i, ++n) {
      work(n, (outer * parts.length + packed.data<int64_t>()[n]) * parts.inner + i);
    }
  }
}

// Calls work(offset of entry j, offset of entry indices[j], size) for each j in [begin, end).
// Entries of one element get a loop of their own, in which the compiler knows the size.
template <class Work>
void for_each_entry(const int64_t* indices, int64_t begin, int64_t end, int64_t size,
                    const Work& work) {
  if (size == 1) {
#pragma GCC unroll 4
    for (int64_t j = begin; j < end; ++j) work(j, indices[j], 1);
  } else {
    for (int64_t j = begin; j < end; ++j) work(j * size, indices[j] * size, size);
  }
}

}  // namespace

void require_indices_below(const char* op, const char* what, const Array& indices, int64_t count) {
  if (indices.dtype() != int64) {
    fail(op, "each ", what, " must be int64 but got ", indices.dtype(),
         "; convert with .to(int64)");
  }
  const Packed packed(indices);
  for (int64_t i = 0; i < indices.numel(); ++i) {
    const int64_t index = packed.data<int64_t>()[i];
    if (index < 0 || index >= count) {
      fail(op, what, " ", index, " at position ", i, " is out of range; use 0 <= ", what, " < ",
           count);
    }
  }
}

Array gather(const Array& array, int axis, const Array& indices) {
  const AroundAxis parts = around(array.shape(), axis);
  const int64_t count = indices.numel();
  Array result("index_select", array.shape().with(axis, count), array.dtype());
  if (result.numel() == 0) return result;
  const Packed source(array);
  const Packed places(indices);
  with_type(array.dtype(), [&]<class T>() {
    T* out = result.mutable_data<T>();
    const auto copy_entries = [&](int64_t begin, int64_t end) {
      for (int64_t outer = begin / count; outer * count < end; ++outer) {
        const T* from = source.data<T>() + outer * parts.length * parts.inner;
        T* to = out + outer * count * parts.inner;
        for_each_entry(places.data<int64_t>(), std::max<int64_t>(0, begin - outer * count),
                       std::min(count, end - outer * count), parts.inner,
                       [=](int64_t own, int64_t indexed, int64_t size) {
                         std::copy_n(from + indexed, size, to + own);
                       });
      }
    };
    parallel_for(parts.outer * count, 2 + 0.3 * static_cast<double>(parts.inner), 1, copy_entries);
  });
  return result;
}

Array scatter_add(const Array& array, int axis, const Array& indices, int64_t length) {
  // Thousands of terms for each entry, added one by one, would lose most of float32's digits.
  if (array.dtype() == float32 && indices.numel() / 1024 > length) {
    return converted(scatter_add(converted(array, float64), axis, indices, length), float32);
  }
  Array result = filled("index_select", array.shape().with(axis, length), 0, array.dtype());
  scatter_add_into(result, array, axis, indices);
  return result;
}

void scatter_add_into(const Array& result, const Array& array, int axis, const Array& indices) {
  const AroundAxis parts = around(array.shape(), axis);
  const int64_t length = result.shape()[axis];
  const Packed source(array);
  const Packed places(indices);
  with_type(array.dtype(), [&]<class T>() {
    T* out = result.mutable_data<T>();
    for (int64_t outer = 0; outer < parts.outer; ++outer) {
      const T* from = source.data<T>() + outer * parts.length * parts.inner;
      T* to = out + outer * length * parts.inner;
      for_each_entry(places.data<int64_t>(), 0, parts.length, parts.inner,
                     [=](int64_t own, int64_t indexed, int64_t size) {
                       for (int64_t i = 0; i < size; ++i) to[indexed + i] += from[own + i];
                     });
    }
  });
}

Array pick(const Array& array, int axis, const Array& labels) {
  Array result("pick", labels.shape(), array.dtype());
  const Packed source(array);
  with_type(array.dtype(), [&]<class T>() {
    T* out = result.mutable_data<T>();
    for_each_label(around(array.shape(), axis), labels,
                   [&](int64_t n, int64_t at) { out[n] = source.data<T>()[at]; });
  });
  return result;
}

Array place(const Array& array, int axis, const Array& labels, int64_t length) {
  Array result = filled("place", labels.shape().inserting(axis, length), 0, array.dtype());
  const Packed source(array);
  with_type(array.dtype(), [&]<class T>() {
    T* out = result.mutable_data<T>();
    for_each_label(around(result.shape(), axis), labels,
                   [&](int64_t n, int64_t at) { out[at] = source.data<T>()[n]; });
  });
  return result;
}

}  // namespace tapegrad
