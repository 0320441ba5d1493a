// Every formula here measures x from its line's peak, so that no exponential overflows. The peak's
// own term, exp(0) = 1, is kept apart from the rest, which it would otherwise round away.
#include <tapegrad/tensor/formulas/elementary.hpp>
#include <tapegrad/tensor/kernels/lines.hpp>
#include <tapegrad/tensor/kernels/softmax.hpp>

#include <limits>

namespace tapegrad::kernels::TAPEGRAD_TARGET {
namespace {

using formulas::where;

template <class T>
struct Formulas {
  using B = Batch<T>;
  static constexpr T infinity = std::numeric_limits<T>::infinity();
  static constexpr T lowest = std::numeric_limits<T>::lowest();

  explicit Formulas(const LineJob& job)
      : x(static_cast<const T*>(job.x)),
        g(static_cast<const T*>(job.g)),
        out(static_cast<T*>(job.out)),
        scale(static_cast<T>(job.scale)) {}

  const T* x;
  const T* g;
  T* out;
  T scale;

  // The sum of exp(x - peak) is 1 + rest. In a line that is all -inf, every term is 0.
  struct Spread {
    B peak, rest;
  };

  // exp(value - peak). Rounding the difference would cost as many ULP as the difference is large.
  static B exp_from(B peak, B value) {
    B error;
    const B gap = sum_with_error(value, -peak, error);
    const auto underflows = gap < -formulas::exp_reach<B>;
    const formulas::Compensated<B> exact{where(underflows, 0, gap), where(underflows, 0, error)};
    return where(underflows, 0, formulas::Exponential(exact).fraction());
  }

  // Of sign * x. With `keep`, each exponential is left in `out`.
  template <bool keep, class Line>
  Spread measure(const Line& line, T sign = 1) const {
    const auto read = [&](int64_t at, auto lanes) {
      return load(x + at, lanes, -sign * infinity) * sign;
    };
    const auto higher = [](B a, B b) { return xsimd::max(a, b); };  // a NaN shows in `rest`
    B peak(lowest);
    line.each([&](int64_t at, auto lanes) { peak = higher(peak, read(at, lanes)); });
    peak = line.across(peak, higher);

    B ties(0);
    const B others = sum_along(line, [&](int64_t at, auto lanes) {
      const B value = read(at, lanes);
      const B term = exp_from(peak, value);
      if (keep) store(out + at, where(value == peak, 1, term), lanes);
      ties += where(value == peak, B(1), 0);
      return where(value == peak, 0, term);
    });
    ties = line.across(ties, [](B a, B b) { return a + b; });
    return {peak, others + formulas::at_least(ties - 1, 0)};
  }

  // x - peak, which is 0 and not NaN at an infinite peak.
  static B gap(B peak, B value) { return where(value == peak, 0, value - peak); }

  template <class Line>
  void softmax(const Line& line) const {
    const B inverse = 1 / (1 + measure<true>(line, scale).rest);
    line.each(
        [&](int64_t at, auto lanes) { store(out + at, load(out + at, lanes) * inverse, lanes); });
  }

  // y (g - sum(g y)). Where one y is near 1, its g and the sum cancel; a second sum, over g less
  // the first, recovers the digits that this loses.
  template <class Line>
  void softmax_gradient(const Line& line) const {
    const auto weighted_mean = [&](B less) {
      return sum_along(line, [&](int64_t at, auto lanes) {
        return times(load(x + at, lanes), load(g + at, lanes) - less);
      });
    };
    const B mean = weighted_mean(B(0));
    const B remainder = weighted_mean(mean);
    line.each([&](int64_t at, auto lanes) {
      const B centred = (load(g + at, lanes) - mean) - remainder;
      store(out + at, times(load(x + at, lanes), centred) * scale, lanes);
    });
  }

  // A probability of 0 lets nothing through, not even an infinite gradient.
  static B times(B probability, B factor) {
    return where(probability == 0, 0, probability * factor);
  }

  template <class Line>
  void log_softmax(const Line& line) const {
    const Spread spread = measure<false>(line);
    const B log_total = formulas::Log1p{}.value(spread.rest);
    line.each([&](int64_t at, auto lanes) {
      store(out + at, gap(spread.peak, load(x + at, lanes)) - log_total, lanes);
    });
  }

  // g - softmax(x) sum(g). A lone peak's is rearranged as (g rest - the others' g) / (1 + rest).
  template <class Line>
  void log_softmax_gradient(const Line& line) const {
    const Spread spread = measure<true>(line);
    const auto is_lone_peak = [&](int64_t at, auto lanes) {
      return (load(x + at, lanes) == spread.peak) & (spread.rest < 1);
    };
    B peaks_g(0);
    const B others_g = sum_along(line, [&](int64_t at, auto lanes) {
      peaks_g += where(is_lone_peak(at, lanes), load(g + at, lanes), 0);
      return where(is_lone_peak(at, lanes), 0, load(g + at, lanes));
    });
    peaks_g = line.across(peaks_g, [](B a, B b) { return a + b; });
    const B at_peak = (peaks_g * spread.rest - others_g) / (1 + spread.rest);
    const B share = (peaks_g + others_g) / (1 + spread.rest);
    line.each([&](int64_t at, auto lanes) {
      const B elsewhere = load(g + at, lanes) - times(load(out + at, lanes), share);
      store(out + at, where(is_lone_peak(at, lanes), at_peak, elsewhere), lanes);
    });
  }
};

// Makes a kernel of one of the member functions above.
#define TAPEGRAD_LINE_KERNEL(name)                                                           \
  template <class T>                                                                         \
  TAPEGRAD_KERNEL void name(const LineJob& job, int64_t begin, int64_t end) {                \
    const Formulas<T> formulas(job);                                                         \
    for_each_line<T>(job.shape, begin, end, [&](const auto& line) { formulas.name(line); }); \
  }
TAPEGRAD_LINE_KERNEL(softmax)
TAPEGRAD_LINE_KERNEL(softmax_gradient)
TAPEGRAD_LINE_KERNEL(log_softmax)
TAPEGRAD_LINE_KERNEL(log_softmax_gradient)

// log(1 + rest) - (x[label] - peak). The logs of a batch of rows are taken together.
template <class T>
TAPEGRAD_KERNEL void cross_entropy(const LineJob& job, int64_t begin, int64_t end) {
  const Formulas<T> f(job);
  const int64_t length = job.shape.length;
  for (int64_t first = begin; first < end; first += width<T>) {
    const int64_t rows = least(width<T>, end - first);
    T peaks[width<T>] = {}, rests[width<T>] = {}, chosen[width<T>] = {};  // NOLINT(*-c-arrays)
    for (int64_t i = 0; i < rows; ++i) {
      const Row<T> row{(first + i) * length, length};
      const auto spread = f.template measure<false>(row);
      peaks[i] = first_lane(spread.peak);
      rests[i] = first_lane(spread.rest);
      chosen[i] = f.x[row.start + job.labels[first + i]];
    }
    store(f.out + first, formulas::Log1p{}.value(load(rests)) - f.gap(load(peaks), load(chosen)),
          rows);
  }
}

// softmax(x), less 1 at the label. That entry is minus the sum of the others, which does not
// cancel.
template <class T>
TAPEGRAD_KERNEL void cross_entropy_gradient(const LineJob& job, int64_t begin, int64_t end) {
  const Formulas<T> f(job);
  for (int64_t i = begin; i < end; ++i) {
    const Row<T> row{i * job.shape.length, job.shape.length};
    const auto spread = f.template measure<true>(row);
    const Batch<T> factor = Batch<T>(f.g[i] * f.scale) / (1 + spread.rest);
    T& at_label = f.out[row.start + job.labels[i]];
    const T others = first_lane(spread.rest) + (1 - at_label);
    row.each([&](int64_t at, auto lanes) {
      store(f.out + at, load(f.out + at, lanes) * factor, lanes);
    });
    at_label = -others * first_lane(factor);
  }
}

template <class T>
constexpr Softmax row{softmax<T>,       softmax_gradient<T>,
                      log_softmax<T>,   log_softmax_gradient<T>,
                      cross_entropy<T>, cross_entropy_gradient<T>};

}  // namespace

constinit const ByDType<Softmax> line_kernels{row<float>, row<double>, {}};

}  // namespace tapegrad::kernels::TAPEGRAD_TARGET
