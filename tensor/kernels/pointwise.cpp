// Turns each formula into a forward and a backward loop.
#include <tapegrad/tensor/kernels/pointwise.hpp>
#include <tapegrad/tensor/kernels/simd.hpp>

namespace tapegrad::kernels::TAPEGRAD_TARGET {
namespace {

using formulas::Parameters;

// Like `map`, but whole batches and the rest share one copy of the function, which may be long.
template <class T, class Function, class... In>
void map_compactly(int64_t count, void* out, const Function& function, const In*... in) {
  for (int64_t i = 0; i < count; i += width<T>) {
    const bool whole = __builtin_expect(count - i >= width<T>, true);
    const auto read = [&](const void* from) {
      const T* first = static_cast<const T*>(from) + i;
      return whole ? load(first) : load(first, count - i);
    };
    const Batch<T> result = function(read(in)...);
    T* first = static_cast<T*>(out) + i;
    whole ? store(first, result) : store(first, result, count - i);
  }
}

template <class T, class Formula>
TAPEGRAD_KERNEL void forward(Parameters parameters, int64_t count, void* out, const void* xs) {
  const auto formula = formulas::with_parameters<Formula>(parameters);
  const auto value = [formula](Batch<T> x) { return formula.value(x); };
  map_compactly<T>(count, out, value, xs);
}

template <class T, class Formula>
TAPEGRAD_KERNEL void backward(Parameters parameters, int64_t count, void* out, const void* xs,
                              const void* gs) {
  const auto formula = formulas::with_parameters<Formula>(parameters);
  const auto gradient = [formula](Batch<T> x, Batch<T> g) {
    const Batch<T> slope = formula.slope(x);
    // A flat piece lets nothing through, not even the infinite slope of sqrt(relu(x)).
    if constexpr (formulas::PiecewiseLinear<Formula>) g = formulas::where(slope == 0, 0, g);
    return g * slope;
  };
  map_compactly<T>(count, out, gradient, xs, gs);
}

template <class T>
TAPEGRAD_KERNEL void power(int64_t count, void* out, const void* bases, const void* exponents) {
  const auto raise = [](Batch<T> x, Batch<T> y) { return formulas::power(x, y); };
  map_compactly<T>(count, out, raise, bases, exponents);
}

template <class T, class... Formulas>
constexpr PointwiseKernels row(formulas::List<Formulas...> /*list*/) {
  return {{{forward<T, Formulas>, backward<T, Formulas>}...}, power<T>};
}

}  // namespace

constinit const ByDType<PointwiseKernels> pointwise = {row<float>(formulas::All{}),
                                                       row<double>(formulas::All{})};

}  // namespace tapegrad::kernels::TAPEGRAD_TARGET
