// Turns each formula into forward and backward loops.
#include <tapegrad/tensor/kernels/pointwise.hpp>
#include <tapegrad/tensor/kernels/stream.hpp>

namespace tapegrad::kernels::TAPEGRAD_TARGET {
namespace {

using formulas::Parameters;
using formulas::with_parameters;

// The elements of one turn of a loop: a few whole batches, or what is left. Unlike
// `for_each_batch`, this needs only one copy of the loop's body, and formulas are long.
template <class T, int batches = 1>
struct Cursor {
  int64_t end = 0;
  bool streaming = false;
  int64_t index = 0;

  explicit operator bool() const { return index < end; }
  void operator++() { index += batches * width<T>; }
  [[nodiscard]] bool is_whole() const {
    return __builtin_expect(end - index >= batches * width<T>, true);
  }

  void read(const void* from, Batch<T>* values) const {
    for_each([&](int i, int64_t at, auto lanes) {
      values[i] = load(static_cast<const T*>(from) + at, lanes);
    });
  }
  void write(void* to, const Batch<T>* values) const {
    T* first = static_cast<T*>(to);
    if (streaming && is_whole()) [[unlikely]] {
      for_each([&](int i, int64_t at, auto /*lanes*/) { stream(first + at, values[i]); });
    } else {
      for_each([&](int i, int64_t at, auto lanes) { store(first + at, values[i], lanes); });
    }
  }

  // The same for a turn of one batch.
  Batch<T> read(const void* from) const requires(batches == 1) {
    Batch<T> values;
    read(from, &values);
    return values;
  }
  void write(void* to, const Batch<T>& values) const requires(batches == 1) { write(to, &values); }

  // Calls work(i, at, lanes) for batch i, which begins at element `at`, and may be empty.
  template <class Work>
  void for_each(const Work& work) const {
    if (is_whole()) {
#pragma GCC unroll 4
      for (int i = 0; i < batches; ++i) work(i, index + i * width<T>, AllLanes{});
    } else {
#pragma GCC unroll 4
      for (int i = 0; i < batches; ++i) {
        const int64_t at = least(index + i * width<T>, end);
        work(i, at, least(end - at, width<T>));
      }
    }
  }
};

// Calls step(formula, cursor) for each turn.
template <class T, class Formula, int batches = 1, class Step>
void run(Parameters parameters, int64_t count, bool into_new_memory, const Step& step) {
  const bool streaming = into_new_memory && is_worth_streaming<T>(count);
  const auto loop = [&](const Formula formula) {
    for (Cursor<T, batches> at{count, streaming}; at; ++at) step(formula, at);
    if (streaming) finish_streaming();
  };
  // Costly formulas take a short cut when their parameter is 1. This lifts the test out of the
  // loop.
  if constexpr (formulas::parameter_count<Formula> != 0 && !formulas::CheapSlope<Formula>) {
    if (parameters.first == 1) return loop(with_parameters<Formula>({1, parameters.second}));
  }
  loop(with_parameters<Formula>(parameters));
}

template <class T, class Formula>
TAPEGRAD_KERNEL void forward(Parameters parameters, int64_t count, void* out, const void* xs) {
  run<T, Formula>(parameters, count, true, [=](const Formula& formula, Cursor<T> at) {
    at.write(out, formula.value(at.read(xs)));
  });
}

template <class T, class Formula>
TAPEGRAD_KERNEL void backward(Parameters parameters, int64_t count, void* out, const void* xs,
                              const void* gs) {
  run<T, Formula>(parameters, count, out != gs, [=](const Formula& formula, Cursor<T> at) {
    Batch<T> g = at.read(gs);
    const Batch<T> slope = formula.slope(at.read(xs));
    // A flat piece lets nothing through, not even the infinite slope of sqrt(relu(x)).
    if constexpr (formulas::PiecewiseLinear<Formula>) g = formulas::where(slope == 0, 0, g);
    at.write(out, g * slope);
  });
}

// A formula is a long chain of steps that wait for one another, so several batches go through it
// at once where that is quicker: 3 with AVX2, and 2 of AVX-512's floats.
template <class T>
constexpr int side_by_side = sizeof(Batch<T>) == 32 ? 3 : (width<T> == 16 ? 2 : 1);

// The compiler finds what the value and the slope have in common, and computes it once.
template <class T, class Formula>
TAPEGRAD_KERNEL void both(Parameters parameters, int64_t count, void* out, const void* xs,
                          void* slopes) {
  constexpr int batches = side_by_side<T>;
  run<T, Formula, batches>(
      parameters, count, true, [=](const Formula& formula, Cursor<T, batches> at) {
        Batch<T> x[batches], value[batches], slope[batches];  // NOLINT(modernize-avoid-c-arrays)
        at.read(xs, x);
#pragma GCC unroll 4
        for (int i = 0; i < batches; ++i) {
          value[i] = formula.value(x[i]);
          slope[i] = formula.slope(x[i]);
        }
        at.write(out, value);
        at.streaming = false;  // The backward pass reads the slopes and overwrites them.
        at.write(slopes, slope);
      });
}

template <class T>
TAPEGRAD_KERNEL void chain(int64_t count, void* slopes, const void* gs) {
  for (Cursor<T> at{count}; at; ++at) at.write(slopes, at.read(gs) * at.read(slopes));
}

template <class T>
TAPEGRAD_KERNEL void power(int64_t count, void* out, const void* bases, const void* exponents) {
  for (Cursor<T> at{count}; at; ++at) {
    at.write(out, formulas::power(at.read(bases), at.read(exponents)));
  }
}

template <class T, class Formula>
constexpr FormulaKernels kernels_of() {
  if constexpr (formulas::CheapSlope<Formula>) {
    return {forward<T, Formula>, backward<T, Formula>, nullptr};
  } else {
    return {forward<T, Formula>, backward<T, Formula>, both<T, Formula>};
  }
}

template <class T, class... Formulas>
constexpr PointwiseKernels row(formulas::List<Formulas...> /*list*/) {
  return {{kernels_of<T, Formulas>()...}, chain<T>, power<T>};
}

}  // namespace

constinit const ByDType<PointwiseKernels> pointwise = {row<float>(formulas::All{}),
                                                       row<double>(formulas::All{})};

}  // namespace tapegrad::kernels::TAPEGRAD_TARGET
