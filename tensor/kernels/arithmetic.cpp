// Arithmetic, comparison and selection, on a batch at a time.
#include <tapegrad/tensor/kernels/arithmetic.hpp>
#include <tapegrad/tensor/kernels/plane_loop.hpp>

namespace tapegrad::kernels::TAPEGRAD_TARGET {
namespace {

template <class T>
struct Formulas {
  using B = Batch<T>;

  static B copy(B x) { return x; }
  static B add(B a, B b) { return a + b; }
  static B subtract(B a, B b) { return a - b; }
  static B multiply(B a, B b) { return a * b; }
  static B divide(B a, B b) { return a / b; }
  static B maximum(B a, B b) { return larger(a, b); }
  static B minimum(B a, B b) { return smaller(a, b); }
  static B clamp(B x, B low, B high) { return select(x < low, low, select(x > high, high, x)); }
  static B less(B a, B b) { return select(a < b, B(1), B(0)); }
  static B less_equal(B a, B b) { return select(a <= b, B(1), B(0)); }
  static B equal(B a, B b) { return select(a == b, B(1), B(0)); }
  static B not_equal(B a, B b) { return select(a == b, B(0), B(1)); }
  static B where(B mask, B a, B b) { return select(mask == B(0), b, a); }
};

// The lanes differ in number on the two sides, so this plain loop is left to the compiler.
template <class To>
TAPEGRAD_KERNEL void convert(int64_t count, void* out, const void* in, DType from) {
  with_type(from, [=]<class From>() {
    for (int64_t i = 0; i < count; ++i) {
      static_cast<To*>(out)[i] = static_cast<To>(static_cast<const From*>(in)[i]);
    }
  });
}

template <class T>
constexpr Arithmetic row() {
  using F = Formulas<T>;
  Arithmetic kernels{.copy = over_plane<T, F::copy>,
                     .add = over_plane<T, F::add>,
                     .subtract = over_plane<T, F::subtract>,
                     .multiply = over_plane<T, F::multiply>,
                     .divide = nullptr,
                     .maximum = over_plane<T, F::maximum>,
                     .minimum = over_plane<T, F::minimum>,
                     .clamp = over_plane<T, F::clamp>,
                     .less = over_plane<T, F::less>,
                     .less_equal = over_plane<T, F::less_equal>,
                     .equal = over_plane<T, F::equal>,
                     .not_equal = over_plane<T, F::not_equal>,
                     .where = over_plane<T, F::where>,
                     .convert = convert<T>};
  if constexpr (std::floating_point<T>) kernels.divide = over_plane<T, F::divide>;
  return kernels;
}

}  // namespace

constinit const ByDType<Arithmetic> arithmetic{row<float>(), row<double>(), row<int64_t>()};

}  // namespace tapegrad::kernels::TAPEGRAD_TARGET
