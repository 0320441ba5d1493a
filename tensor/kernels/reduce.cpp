// Folding along a row, whose lanes are then combined, or down columns, with one in each lane.
#include <tapegrad/tensor/kernels/reduce.hpp>
#include <tapegrad/tensor/kernels/shuffle.hpp>

#include <limits>

namespace tapegrad::kernels::TAPEGRAD_TARGET {
namespace {

template <class T>
struct Sum {
  static constexpr T neutral = 0;
  Batch<T> operator()(const Batch<T>& a, const Batch<T>& b) const { return a + b; }
};

template <class T>
struct Max {
  using Limits = std::numeric_limits<T>;
  static constexpr T neutral = Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
  Batch<T> operator()(const Batch<T>& a, const Batch<T>& b) const { return larger(a, b); }
};

template <class T>
struct Min {
  using Limits = std::numeric_limits<T>;
  static constexpr T neutral = Limits::has_infinity ? Limits::infinity() : Limits::max();
  Batch<T> operator()(const Batch<T>& a, const Batch<T>& b) const { return smaller(a, b); }
};

// Folds `count` batches that lie `stride` apart. Four chains run at once, and round less than one.
template <class T, class Combine, class Lanes>
Batch<T> fold_batches(const T* in, int64_t count, int64_t stride, Lanes lanes) {
  const Combine combine;
  Batch<T> a(Combine::neutral);
  Batch<T> b = a;
  Batch<T> c = a;
  Batch<T> d = a;
  int64_t i = 0;
  for (; i + 4 <= count; i += 4) {
    a = combine(a, load(in + i * stride, lanes));
    b = combine(b, load(in + (i + 1) * stride, lanes));
    c = combine(c, load(in + (i + 2) * stride, lanes));
    d = combine(d, load(in + (i + 3) * stride, lanes));
  }
  for (; i < count; ++i) a = combine(a, load(in + i * stride, lanes));
  return combine(combine(a, b), combine(c, d));
}

template <class T, class Combine>
T fold_row(const T* in, int64_t count) {
  const int64_t whole = count / width<T> * width<T>;
  Batch<T> lanes = load(in + whole, count - whole, Combine::neutral);
  if (whole > 0) {
    lanes = Combine{}(lanes, fold_batches<T, Combine>(in, whole / width<T>, width<T>, AllLanes{}));
  }
  return first_lane(fold_lanes(lanes, Combine{}));
}

template <class T, class Combine>
TAPEGRAD_KERNEL void fold(const Round& round, int64_t begin, int64_t end) {
  const int64_t length = round.shape.length;
  const int64_t inner = round.shape.inner;
  const auto divisor = static_cast<T>(round.divisor);
  auto* out = static_cast<T*>(round.out);
  int64_t column = begin == 0 ? 0 : begin % inner;
  int64_t block = begin == 0 ? 0 : begin / inner % round.blocks;
  int64_t outer = begin == 0 ? 0 : begin / inner / round.blocks;
  while (begin < end) {
    const int64_t first = block * round.block;
    const int64_t count = least(round.block, length - first);
    const int64_t columns = least(inner - column, end - begin);
    const T* in = static_cast<const T*>(round.in) + (outer * length + first) * inner + column;
    if (inner == 1) {
      const T total = fold_row<T, Combine>(in, count);
      out[begin] = divisor == 1 ? total : total / divisor;
    } else {
      for_each_batch<T>(columns, [&](int64_t i, auto lanes) {
        Batch<T> totals = fold_batches<T, Combine>(in + i, count, inner, lanes);
        if constexpr (std::floating_point<T>) {
          if (divisor != 1) totals /= Batch<T>(divisor);
        }
        store(out + begin + i, totals, lanes);
      });
    }
    begin += columns;
    column = 0;
    if (++block == round.blocks) {
      block = 0;
      ++outer;
    }
  }
}

template <class T>
constexpr Reductions row{fold<T, Sum<T>>, fold<T, Max<T>>, fold<T, Min<T>>, width<T>};

}  // namespace

constinit const ByDType<Reductions> reductions{row<float>, row<double>, row<int64_t>};

}  // namespace tapegrad::kernels::TAPEGRAD_TARGET
