// Two ways to walk a group of lines along an axis, so that a kernel on lines is written once.
//
//   lines.each(work, per_line...)              work(at, lanes, per_line...) on every batch
//   lines.reduce<Sum>(term, per_line...)       one result for each line, over the same batches
//
// Each PerLine argument reaches the function as a batch that holds, in each lane, the number for
// that element's line. Taking many lines through each pass keeps the CPU from waiting on any one.
#pragma once

#include <tapegrad/tensor/formulas/exact.hpp>
#include <tapegrad/tensor/kernels/shuffle.hpp>
#include <tapegrad/tensor/shape.hpp>

#include <limits>

namespace tapegrad::kernels::TAPEGRAD_TARGET {

inline constexpr int64_t lines_per_group = 128;

// One number for each line of a group. It is read and written in whole batches.
template <class T>
struct PerLine {
  alignas(64) T of[lines_per_group];  // NOLINT(modernize-avoid-c-arrays)
};

template <class T, class Function, class... Others>
PerLine<T> map_lines(int64_t count, const Function& function, const PerLine<T>& first,
                     const Others&... others) {
  PerLine<T> result;
  for (int64_t i = 0; i < count; i += width<T>) {
    store(result.of + i, Batch<T>(function(load(first.of + i), load(others.of + i)...)));
  }
  return result;
}

// a + b, and exactly what rounding took from it, whichever is larger (Knuth's two-sum).
template <class B>
formulas::Compensated<B> two_sum(const B& a, const B& b) {
  const B sum = a + b;
  const B from_b = sum - a;
  return {sum, (a - (sum - from_b)) + (b - from_b)};
}

// The reductions. `add` takes in a batch, and `join` the reduction of another part of the line.

// It starts from the lowest finite number, and may pass over a NaN.
template <class B>
struct Largest {
  B total = B(std::numeric_limits<typename B::value_type>::lowest());

  void add(const B& term) { total = xsimd::max(total, term); }
  void join(const Largest& other) { add(other.total); }
  [[nodiscard]] B result() const { return total; }
};

template <class B>
struct Sum {
  B total = B(0);

  void add(const B& term) { total += term; }
  void join(const Sum& other) { add(other.total); }
  [[nodiscard]] B result() const { return total; }
};

// It keeps what each addition rounds away, so that neither length nor cancellation costs accuracy.
template <class B>
struct ExactSum {
  B total = B(0);
  B lost = B(0);

  void add(const B& term) { take(two_sum(total, term)); }
  void join(const ExactSum& other) {
    add(other.total);
    lost += other.lost;
  }
  // An infinite term leaves NaN in `lost`.
  [[nodiscard]] B result() const { return total + select(xsimd::isnan(lost), B(0), lost); }

  void take(const formulas::Compensated<B>& sum) {
    total = sum.high;
    lost += sum.low;
  }
};

// The same at half the cost, but a term that is larger than the total so far may be rounded.
template <class B>
struct LongSum : ExactSum<B> {
  void add(const B& term) { this->take(formulas::exact_sum(this->total, term)); }
};

// The sum less one term that is exactly 1, which would otherwise round the small ones away.
template <class B>
struct SumBesideOne : LongSum<B> {
  B ones = B(0);

  void add(const B& term) {
    ones += formulas::where(term == 1, term, 0);
    LongSum<B>::add(formulas::where(term == 1, 0, term));
  }
  void join(const SumBesideOne& other) {
    ones += other.ones;
    LongSum<B>::join(other);
  }
  [[nodiscard]] B result() const { return LongSum<B>::result() + formulas::at_least(ones - 1, 0); }
};

// Lane i of the result joins all the lanes of parts[i], for i < count. It overwrites the parts.
template <class T, int size = 1, class Reduction>
Batch<T> join_each(Reduction* parts, int64_t count) {
  if constexpr (size == width<T>) {
    return parts[0].result();
  } else {
#pragma GCC unroll 8
    for (int i = 0; i < width<T>; i += 2 * size) {
      if (i >= count) break;
      Reduction a = parts[i];
      Reduction b = parts[i + size < count ? i + size : i];
      exchange<size>(a.total, b.total, EachLane<T>{});
      if constexpr (requires { a.lost; }) exchange<size>(a.lost, b.lost, EachLane<T>{});
      if constexpr (requires { a.ones; }) exchange<size>(a.ones, b.ones, EachLane<T>{});
      a.join(b);
      parts[i] = a;
    }
    return join_each<T, 2 * size>(parts, count);
  }
}

// The last axis: each line is spread over the lanes.
template <class T>
struct Rows {
  int64_t start, length, count;

  // Where element i of a line is.
  [[nodiscard]] int64_t position(int64_t line, int64_t i) const {
    return start + line * length + i;
  }

  // 0 unless as many rows follow.
  [[nodiscard]] int64_t distance_to_next(const AroundAxis& shape) const {
    return start + 2 * count * length <= shape.outer * length ? count * length : 0;
  }

  template <class Work, class... Numbers>
  void each(const Work& work, const Numbers&... per_line) const {
    for (int64_t row = 0; row < count; ++row) each_in(row, work, Batch<T>(per_line.of[row])...);
  }

  template <template <class> class Kind, class Term, class... Numbers>
  PerLine<T> reduce(const Term& term, const Numbers&... per_line) const {
    PerLine<T> results;
    for (int64_t first = 0; first < count; first += width<T>) {
      Kind<Batch<T>> parts[width<T>];  // NOLINT(modernize-avoid-c-arrays)
      const int64_t end = least(first + width<T>, count);
#pragma GCC unroll 1
      for (int64_t row = first; row < end; ++row) {
        Kind<Batch<T>> reduction;
        const auto add = [&](auto... arguments) { reduction.add(term(arguments...)); };
        each_in(row, add, Batch<T>(per_line.of[row])...);
        parts[row - first] = reduction;
      }
      store(results.of + first, join_each<T>(parts, end - first));
    }
    return results;
  }

 private:
  template <class Work, class... Batches>
  void each_in(int64_t row, const Work& work, Batches... numbers) const {
    const int64_t first = start + row * length;
    for_each_batch<T>(length, [&](int64_t i, auto lanes) { work(first + i, lanes, numbers...); });
  }
};

// Any other axis: neighbouring lines, one in each lane.
template <class T>
struct Columns {
  int64_t start, length, stride, count;

  [[nodiscard]] int64_t position(int64_t line, int64_t i) const {
    return start + i * stride + line;
  }
  [[nodiscard]] int64_t distance_to_next(const AroundAxis& /*shape*/) const { return 0; }

  template <class Work, class... Numbers>
  void each(const Work& work, const Numbers&... per_line) const {
    for (int64_t i = 0; i < length; ++i) {
      for_each_batch<T>(count, [&](int64_t line, auto lanes) {
        work(start + i * stride + line, lanes, load(per_line.of + line)...);
      });
    }
  }

  // It takes a few rows at a time, so that memory is read nearly in order.
  template <template <class> class Kind, class Term, class... Numbers>
  PerLine<T> reduce(const Term& term, const Numbers&... per_line) const {
    constexpr int64_t rows_at_once = 4;
    PerLine<T> results;
    // NOLINTNEXTLINE(modernize-avoid-c-arrays)
    Kind<Batch<T>> reductions[lines_per_group / width<T>];
    for (int64_t first = 0; first < length; first += rows_at_once) {
      const int64_t end = least(first + rows_at_once, length);
      for_each_batch<T>(count, [&](int64_t line, auto lanes) {
        auto reduction = reductions[line / width<T>];  // NOLINT(modernize-avoid-c-arrays)
#pragma GCC unroll 1
        for (int64_t i = first; i < end; ++i) {
          reduction.add(term(start + i * stride + line, lanes, load(per_line.of + line)...));
        }
        reductions[line / width<T>] = reduction;
      });
    }
    for (int64_t line = 0; line < count; line += width<T>) {
      store(results.of + line, reductions[line / width<T>].result());
    }
    return results;
  }
};

// Calls work(rows, first) on groups of the rows [begin, end), each small enough to stay in cache.
template <class T, class Work>
void for_each_row_group(const AroundAxis& shape, int64_t begin, int64_t end, const Work& work) {
  const int64_t length = shape.length;
  constexpr int64_t cached = 8192 / sizeof(T);
  int64_t size = lines_per_group;
  while (size > 1 && size * length > (size > width<T> ? cached : 16 * cached)) size /= 2;
  for (int64_t first = begin; first < end; first += size) {
    work(Rows<T>{first * length, length, least(size, end - first)}, first);
  }
}

// The same along any axis.
template <class T, class Work>
void for_each_line_group(const AroundAxis& shape, int64_t begin, int64_t end, const Work& work) {
  if (shape.inner == 1) return for_each_row_group<T>(shape, begin, end, work);
  while (begin < end) {
    const int64_t column = begin % shape.inner;
    const int64_t count = least(lines_per_group, least(shape.inner - column, end - begin));
    work(Columns<T>{(begin - column) * shape.length + column, shape.length, shape.inner, count},
         begin);
    begin += count;
  }
}

}  // namespace tapegrad::kernels::TAPEGRAD_TARGET
