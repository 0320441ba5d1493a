// Two ways to walk along an axis, so that a kernel on lines is written once. Each has `each`, which
// visits the batches of the line, and `across`, which finishes a reduction over them.
#pragma once

#include <tapegrad/tensor/kernels/shuffle.hpp>
#include <tapegrad/tensor/shape.hpp>

namespace tapegrad::kernels::TAPEGRAD_TARGET {

// The last axis: one line, spread over the lanes.
template <class T>
struct Row {
  int64_t start, length;

  template <class Work>
  void each(const Work& work) const {
    for_each_batch<T>(length, [&](int64_t i, auto lanes) { work(start + i, lanes); });
  }
  template <class Fold>
  static Batch<T> across(const Batch<T>& partial, const Fold& fold) {
    return fold_lanes(partial, fold);
  }
};

// Any other axis: neighbouring lines, one in each lane.
template <class T>
struct Columns {
  int64_t start, length, stride, lanes;

  template <class Work>
  void each(const Work& work) const {
    for (int64_t i = 0; i < length; ++i) work(start + i * stride, lanes);
  }
  template <class Fold>
  static Batch<T> across(const Batch<T>& whole, const Fold& /*fold*/) {
    return whole;
  }
};

template <class T, class Work>
void for_each_line(const AroundAxis& shape, int64_t begin, int64_t end, const Work& work) {
  if (shape.inner == 1) {
    for (int64_t row = begin; row < end; ++row) work(Row<T>{row * shape.length, shape.length});
    return;
  }
  while (begin < end) {
    const int64_t column = begin % shape.inner;
    const int64_t lanes = least(width<T>, least(shape.inner - column, end - begin));
    work(Columns<T>{(begin - column) * shape.length + column, shape.length, shape.inner, lanes});
    begin += lanes;
  }
}

// a + b, and exactly what rounding took from it (Knuth's two-sum).
template <class B>
B sum_with_error(const B& a, const B& b, B& error) {
  const B sum = a + b;
  const B from_b = sum - a;
  error = (a - (sum - from_b)) + (b - from_b);
  return sum;
}

// The sum of term(at, lanes) along a line. Rounding errors are kept, so length costs no accuracy.
template <class T, template <class> class Line, class Term>
Batch<T> sum_along(const Line<T>& line, const Term& term) {
  Batch<T> sum(0);
  Batch<T> errors(0);
  line.each([&](int64_t at, auto lanes) {
    Batch<T> error;
    sum = sum_with_error(sum, Batch<T>(term(at, lanes)), error);
    errors += error;
  });
  const auto add = [](auto a, auto b) { return a + b; };
  const auto kept = [](auto part) { return select(xsimd::isnan(part), Batch<T>(0), part); };
  if (line.length <= 64) return line.across(sum + kept(errors), add);  // infinity leaves NaN there
  // A long line's lanes are large, and may cancel. Rounded to one grid, they add up exactly.
  const Batch<T> shift = 2 * line.across(xsimd::abs(sum), add);
  const Batch<T> coarse = kept((sum + shift) - shift);
  return line.across(coarse, add) + line.across((sum - coarse) + kept(errors), add);
}

}  // namespace tapegrad::kernels::TAPEGRAD_TARGET
