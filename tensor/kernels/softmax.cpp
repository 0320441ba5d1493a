// Every formula here measures x from its line's peak, so that no exponential overflows. The peak's
// own term, exp(0) = 1, is kept apart from the rest, which it would otherwise round away.
#include <tapegrad/tensor/formulas/elementary.hpp>
#include <tapegrad/tensor/kernels/lines.hpp>
#include <tapegrad/tensor/kernels/softmax.hpp>
#include <tapegrad/tensor/kernels/stream.hpp>

#include <limits>

namespace tapegrad::kernels::TAPEGRAD_TARGET {
namespace {

using formulas::where;

// Whether the result is large, and each batch of it aligned.
template <class T>
bool is_streamed(const AroundAxis& shape) {
  return is_worth_streaming<T>(shape.outer * shape.length * shape.inner) &&
         (shape.inner == 1 ? shape.length : shape.inner) % width<T> == 0;
}

// The kernels, on one group of lines.
template <class T, class Lines>
struct Group {
  using B = Batch<T>;
  static constexpr T infinity = std::numeric_limits<T>::infinity();

  Group(const LineJob& job, const Lines& group, int64_t first_line)
      : lines(group),
        first(first_line),
        x(static_cast<const T*>(job.x)),
        g(static_cast<const T*>(job.g)),
        out(static_cast<T*>(job.out)),
        terms(static_cast<T*>(job.terms)),
        rests(terms == nullptr ? nullptr : static_cast<T*>(job.rests) + first),
        labels(job.labels),
        scale(static_cast<T>(job.scale)),
        streaming(is_streamed<T>(job.shape)),
        ahead(group.distance_to_next(job.shape)) {}

  Lines lines;
  int64_t first;  // the number of the group's first line
  const T* x;
  const T* g;
  T* out;
  T* terms;
  T* rests;
  const int64_t* labels;
  T scale;
  bool streaming;
  int64_t ahead;  // from an element to its like in the next group

  // A group's first pass would only wait for memory, so a later, busy one fetches for the next.
  void fetch_ahead(const T* element) const { __builtin_prefetch(element + ahead, 0, 2); }

  template <template <class> class Kind, class Term, class... Numbers>
  PerLine<T> reduce(const Term& term, const Numbers&... per_line) const {
    return lines.template reduce<Kind>(term, per_line...);
  }

  template <class Function, class... Numbers>
  PerLine<T> per_line(const Function& function, const Numbers&... numbers) const {
    return map_lines(lines.count, function, numbers...);
  }

  template <class Lanes>
  void put(T* to, const B& values, Lanes lanes) const {
    if (std::is_same_v<Lanes, AllLanes> && streaming) return stream(to, values);
    store(to, values, lanes);
  }

  // out = function(at, lanes, numbers...)
  template <class Function, class... Numbers>
  void write(const Function& function, const Numbers&... numbers) const {
    const auto work = [&](int64_t at, auto lanes, auto... batches) {
      put(out + at, function(at, lanes, batches...), lanes);
    };
    lines.each(work, numbers...);
  }

  // The sum of exp(x - peak) is 1 + rest. In a line that is all -inf, every term is 0.
  struct Spread {
    PerLine<T> peak, rest;
  };

  // exp(value - peak). Rounding the difference would cost as many ULP as the difference is large.
  static B exp_from(B peak, B value) {
    const formulas::Compensated<B> gap = two_sum(value, -peak);
    const B term =
        where(gap.high < -formulas::exp_reach<B>, 0, formulas::Exponential(gap).fraction());
    return where(value == peak, 1, term);  // The peak may be infinite.
  }

  // Of sign * x. Each exponential is left in `kept`, unless that is null. A NaN shows in `rest`.
  TAPEGRAD_KERNEL_PART static Spread measure(const Group group, T* kept, T sign) {
    const auto read = [&](int64_t at, auto lanes) {
      return load(group.x + at, lanes, -sign * infinity) * sign;
    };
    const auto exponential = [&](int64_t at, auto lanes, B peak) {
      group.fetch_ahead(group.x + at);
      const B term = exp_from(peak, read(at, lanes));
      if (kept != nullptr) group.put(kept + at, term, lanes);
      return term;
    };
    Spread spread;
    spread.peak = group.template reduce<Largest>(read);
    if (kept == nullptr || group.streaming) {
      spread.rest = group.template reduce<SumBesideOne>(exponential, spread.peak);
    } else {  // The CPU overlaps the turns of two short loops better than those of one long one.
      group.lines.each(exponential, spread.peak);
      const auto kept_term = [&](int64_t at, auto lanes) { return load(kept + at, lanes); };
      spread.rest = group.template reduce<SumBesideOne>(kept_term);
    }
    return spread;
  }

  // The same for x, noting what the gradient will need if the job has room for it.
  Spread measure_and_keep() const {
    const Spread spread = measure(*this, terms, 1);
    const auto unchanged = [](B rest) { return rest; };
    if (terms != nullptr) map(lines.count, rests, unchanged, spread.rest.of);
    return spread;
  }

  PerLine<T> kept_rests() const {
    PerLine<T> result;
    for_each_batch<T>(lines.count,
                      [&](int64_t i, auto lanes) { store(result.of + i, load(rests + i, lanes)); });
    return result;
  }

  // x - peak, which is 0 and not NaN at an infinite peak.
  static B gap(B peak, B value) { return where(value == peak, 0, value - peak); }

  // A probability of 0 lets nothing through, not even an infinite gradient.
  static B times(B probability, B factor) {
    return where(probability == 0, 0, probability * factor);
  }

  static B log_total(B rest) { return formulas::Log1p{}.value(rest); }

  // out = source * factor
  void multiply(const T* source, const PerLine<T>& factors) const {
    write([&](int64_t at, auto lanes, B factor) { return load(source + at, lanes) * factor; },
          factors);
  }

  void softmax() {
    streaming = false;  // The exponentials are in `out` already.
    multiply(out, per_line([](B rest) { return 1 / (1 + rest); }, measure(*this, out, scale).rest));
  }

  // y (g - sum(g y)). Where one y is near 1, its g and the sum cancel; a second sum, over g less
  // the first, recovers the digits that this loses.
  void softmax_gradient() const {
    const auto weighted = [&](int64_t at, auto lanes, auto... less) {
      return times(load(x + at, lanes), (load(g + at, lanes) - ... - less));
    };
    const PerLine<T> mean = reduce<Sum>(weighted);
    const auto fetching = [&](int64_t at, auto... others) {
      fetch_ahead(x + at);
      fetch_ahead(g + at);
      return weighted(at, others...);
    };
    const PerLine<T> remainder = reduce<LongSum>(fetching, mean);
    write([&](auto... arguments) { return weighted(arguments...) * scale; }, mean, remainder);
  }

  void log_softmax() const {
    const Spread spread = measure_and_keep();
    const auto value = [&](int64_t at, auto lanes, B peak, B log) {
      return gap(peak, load(x + at, lanes)) - log;
    };
    write(value, spread.peak, per_line([](B rest) { return log_total(rest); }, spread.rest));
  }

  // g - softmax(x) sum(g). A lone peak's is rearranged as (g rest - the others' g) / (1 + rest).
  void log_softmax_gradient() const {
    const PerLine<T> rest = kept_rests();
    // The term that marks a lone peak: 1, or else one that no element has.
    const PerLine<T> marks = per_line([](B others) { return where(others < 1, 1, -1); }, rest);
    const auto of_peak = [&](int64_t at, auto lanes, B mark) {
      return where(load(terms + at, lanes) == mark, load(g + at, lanes), 0);
    };
    const auto of_others = [&](int64_t at, auto lanes, B mark) {
      fetch_ahead(terms + at);
      fetch_ahead(g + at);
      return where(load(terms + at, lanes) == mark, 0, load(g + at, lanes));
    };
    const PerLine<T> peak_g = reduce<Sum>(of_peak, marks);
    const PerLine<T> others_g = reduce<ExactSum>(of_others, marks);

    const auto for_peak = [](B own, B others, B r) { return (own * r - others) / (1 + r); };
    const auto for_each = [](B own, B others, B r) { return (own + others) / (1 + r); };
    const auto gradient = [&](int64_t at, auto lanes, B mark, B at_peak, B share) {
      const B term = load(terms + at, lanes);
      return where(term == mark, at_peak, load(g + at, lanes) - times(term, share));
    };
    write(gradient, marks, per_line(for_peak, peak_g, others_g, rest),
          per_line(for_each, peak_g, others_g, rest));
  }

  // log(1 + rest) - (x[label] - peak)
  void cross_entropy() const {
    PerLine<T> chosen;
    for (int64_t line = 0; line < lines.count; ++line) chosen.of[line] = x[at_label(line)];
    const Spread spread = measure_and_keep();
    const auto loss = [](B peak, B rest, B value) { return log_total(rest) - gap(peak, value); };
    map(lines.count, out + first, loss, spread.peak.of, spread.rest.of, chosen.of);
  }

  // softmax(x), less 1 at the label. That entry is minus the sum of the others, which does not
  // cancel.
  void cross_entropy_gradient() const {
    PerLine<T> factors;
    for_each_batch<T>(lines.count, [&](int64_t i, auto lanes) {
      const B upstream = g == nullptr ? B(1) : load(g + first + i, lanes);
      store(factors.of + i, upstream * scale / (1 + load(rests + i, lanes)));
    });
    multiply(terms, factors);
    for (int64_t line = 0; line < lines.count; ++line) {
      out[at_label(line)] = -(rests[line] + (1 - terms[at_label(line)])) * factors.of[line];
    }
  }

  int64_t at_label(int64_t line) const { return lines.position(line, labels[first + line]); }
};

// Makes a kernel of one of the member functions above.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define TAPEGRAD_LINE_KERNEL(name)                                               \
  template <class T>                                                             \
  TAPEGRAD_KERNEL void name(const LineJob& job, int64_t begin, int64_t end) {    \
    for_each_line_group<T>(job.shape, begin, end,                                \
                           [&]<class Lines>(const Lines& lines, int64_t first) { \
                             Group<T, Lines>(job, lines, first).name();          \
                           });                                                   \
    if (is_streamed<T>(job.shape)) finish_streaming();                           \
  }
// NOLINTEND(bugprone-macro-parentheses)
TAPEGRAD_LINE_KERNEL(softmax)
TAPEGRAD_LINE_KERNEL(softmax_gradient)
TAPEGRAD_LINE_KERNEL(log_softmax)
TAPEGRAD_LINE_KERNEL(log_softmax_gradient)
TAPEGRAD_LINE_KERNEL(cross_entropy)
TAPEGRAD_LINE_KERNEL(cross_entropy_gradient)

template <class T>
constexpr Softmax row{
    softmax<T>,       softmax_gradient<T>,       log_softmax<T>, log_softmax_gradient<T>,
    cross_entropy<T>, cross_entropy_gradient<T>, width<T>};

}  // namespace

constinit const ByDType<Softmax> line_kernels{row<float>, row<double>, {}};

}  // namespace tapegrad::kernels::TAPEGRAD_TARGET
