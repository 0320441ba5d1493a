// Making tensors. None of these is recorded: each result is a leaf.
#include <tapegrad/autograd/creation.hpp>
#include <tapegrad/tensor/copy.hpp>

#include <cmath>

namespace tapegrad {
namespace {

Shape shape_of(const Braces& values) {
  Shape shape;
  for (const Braces* level = &values; !level->number; level = level->items.begin()) {
    shape.push_back(static_cast<int64_t>(level->items.size()));
    if (level->items.size() == 0) break;
  }
  return shape;
}

template <class T>
void write_elements(const Braces& values, const Shape& shape, int depth, T*& out) {
  const bool fits = depth == shape.rank()
                        ? values.number.has_value()
                        : !values.number && std::ssize(values.items) == shape[depth];
  if (!fits) {
    fail("tensor", "the braces are ragged: the first entries suggest ", shape,
         "; give every row the same length");
  }
  if (values.number) *out++ = values.number->as<T>("tensor");
  for (const Braces& item : values.items) write_elements(item, shape, depth + 1, out);
}

// A vector whose element i is element(i).
template <class T, class Element>
Tensor generated(const char* op, int64_t count, const Element& element) {
  Array array(op, {count}, dtype_of<T>);
  T* out = array.mutable_data<T>();
  for (int64_t i = 0; i < count; ++i) out[i] = static_cast<T>(element(i));
  return Tensor(std::move(array));
}

constexpr int64_t most_steps = int64_t{1} << 62;

// Whole numbers are counted exactly, and in 128 bits so that end - start cannot overflow.
template <class T>
Tensor steps(Number start, Number end, Number step) {
  using Exact = std::conditional_t<std::integral<T>, __int128_t, double>;
  using Given = std::conditional_t<std::integral<T>, int64_t, double>;
  const Exact first = start.as<Given>("arange");
  const Exact stride = step.as<Given>("arange");
  const Exact span = end.as<Given>("arange") - first;
  Exact count = stride == 0 ? -1 : span / stride;
  if constexpr (std::integral<T>) {
    if (stride != 0 && span % stride != 0) count += (span > 0) == (stride > 0) ? 1 : -1;
  } else {
    if (count > 0) count = std::ceil(count);
  }
  if (!(count >= 0 && count < most_steps)) {
    fail("arange", "steps of ", step.as<Given>("arange"), " from ", start.as<Given>("arange"),
         " do not reach ", end.as<Given>("arange"), "; use a finite step toward the end");
  }
  return generated<T>("arange", static_cast<int64_t>(count),
                      [&](int64_t i) { return first + static_cast<Exact>(i) * stride; });
}

}  // namespace

Tensor tensor(const Braces& values, DType dtype) {
  Array array("tensor", shape_of(values), dtype);
  with_type(dtype, [&]<class T>() {
    T* out = array.mutable_data<T>();
    write_elements(values, array.shape(), 0, out);
  });
  return Tensor(std::move(array));
}

Tensor empty(const Shape& shape, DType dtype) { return Tensor(Array("empty", shape, dtype)); }
Tensor zeros(const Shape& shape, DType dtype) { return Tensor(filled("zeros", shape, 0, dtype)); }
Tensor ones(const Shape& shape, DType dtype) { return Tensor(filled("ones", shape, 1, dtype)); }
Tensor zeros_like(const Tensor& x) { return zeros(x.shape(), x.dtype()); }
Tensor ones_like(const Tensor& x) { return ones(x.shape(), x.dtype()); }

Tensor full(const Shape& shape, Number value, DType dtype) {
  return Tensor(filled("full", shape, value, dtype));
}

// Each half is measured from its own end, so both ends are exact and the points are symmetric.
Tensor linspace(double from, double to, Integer count, DType dtype) {
  if (!std::isfinite(from) || !std::isfinite(to)) {
    fail("linspace", "got the ends ", from, " and ", to, "; both must be finite");
  }
  if (count < 0) fail("linspace", "got the count ", count, "; use 0 or more");
  const auto last = static_cast<double>(count) - 1;
  const double half_step = (to / 2 - from / 2) / std::max(last, 1.0);  // to - from may overflow
  const auto point = [&](int64_t index) {
    const auto i = static_cast<double>(index);
    return 2 * i <= last ? from + 2 * i * half_step : to - 2 * (last - i) * half_step;
  };
  return generated<double>("linspace", count, point).to(dtype);
}

Tensor arange(Number start, Number end, Number step, DType dtype) {
  return with_type(dtype, [&]<class T>() { return steps<T>(start, end, step); });
}
Tensor arange(Number start, Number end, DType dtype) { return arange(start, end, 1, dtype); }
Tensor arange(Number end, DType dtype) { return arange(0, end, 1, dtype); }

Tensor rand(const Shape& shape, DType dtype) {
  Array array("rand", shape, dtype);
  draw_uniform(array, 0, 1);
  return Tensor(std::move(array));
}

Tensor randn(const Shape& shape, DType dtype) {
  Array array("randn", shape, dtype);
  draw_normal(array, 0, 1);
  return Tensor(std::move(array));
}

Tensor randint(Integer low, Integer high, const Shape& shape, DType dtype) {
  if (low >= high) fail("randint", "[", low, ", ", high, ") is empty; make high greater than low");
  Array array("randint", shape, int64);
  draw_integers(array, low, high);
  return Tensor(std::move(array)).to(dtype);
}

Tensor randint(Integer high, const Shape& shape, DType dtype) {
  return randint(0, high, shape, dtype);
}

Tensor randperm(Integer count, DType dtype) {
  if (count < 0) fail("randperm", "got the count ", count, "; use 0 or more");
  Array array("randperm", {count}, int64);
  draw_permutation(array);
  return Tensor(std::move(array)).to(dtype);
}

Shape fitted(const char* op, const Shape& shape, int64_t numel) {
  Shape result = shape;
  const auto unknown = std::find(shape.begin(), shape.end(), -1) - shape.begin();
  if (unknown < shape.rank()) {
    if (std::count(shape.begin(), shape.end(), -1) > 1) {
      fail(op, "shape ", shape, " has more than one -1; only one size can be worked out");
    }
    result[unknown] = 1;
    const int64_t others = Array::count_elements(op, result);
    if (others == 0) fail(op, "the -1 in ", shape, " could be any size; write it out");
    result[unknown] = numel / others;
  }
  if (Array::count_elements(op, result) != numel) {
    fail(op, numel, " elements do not fit shape ", shape, "; the sizes must multiply to ", numel);
  }
  return result;
}

}  // namespace tapegrad
