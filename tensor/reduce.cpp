// A long axis is folded in rounds: short blocks first, then blocks of their results. Rounding error
// so grows with the log of the length, and since blocks are fixed, threads do not change a bit.
#include <tapegrad/tensor/elementwise.hpp>
#include <tapegrad/tensor/kernels/arithmetic.hpp>
#include <tapegrad/tensor/kernels/reduce.hpp>
#include <tapegrad/tensor/parallel.hpp>
#include <tapegrad/tensor/reduce.hpp>

#include <algorithm>
#include <cmath>

namespace tapegrad {
namespace {

constexpr int64_t short_block = 32;

void run_round(kernels::Fold kernel, const kernels::Round& round) {
  const AroundAxis& parts = round.shape;
  const double cycles = 0.25 * static_cast<double>(std::min(round.block, parts.length));
  parallel_for(parts.outer * round.blocks * parts.inner, parts.inner == 1 ? cycles + 10 : cycles,
               16, [&](int64_t begin, int64_t end) { kernel(round, begin, end); });
}

void fold_in_rounds(const char* op, kernels::Fold kernel, const Array& out, const void* in,
                    const AroundAxis& parts, double divisor) {
  const int64_t block =
      parts.inner == 1 ? 64 * kernels::reductions(out.dtype()).lanes : short_block;
  if (parts.length <= block) {
    return run_round(kernel, {out.mutable_data(), in, parts, block, 1, divisor});
  }
  const int64_t blocks = (parts.length + block - 1) / block;
  const Array partial(op, {parts.outer, blocks, parts.inner}, out.dtype());
  run_round(kernel, {partial.mutable_data(), in, parts, block, blocks, 1});
  fold_in_rounds(op, kernel, out, partial.data(), {parts.outer, blocks, parts.inner}, divisor);
}

// A sum can overflow though the mean would not. Scaling by a power of two is exact.
[[gnu::noinline]] void mean_of_huge(const char* op, const Array& out, const Array& array,
                                    const AroundAxis& parts) {
  const auto length = static_cast<double>(parts.length);
  const double scale = std::ldexp(0.5, -std::ilogb(length));
  const Array scaled = elementwise(op, kernels::arithmetic(out.dtype()).multiply, {array, scale});
  fold_in_rounds(op, kernels::reductions(out.dtype()).sum, out, scaled.data(), parts,
                 length * scale);
}

}  // namespace

bool is_finite(const Array& array) {
  return with_type(array.dtype(), [&]<class T>() {
    const T* first = array.data<T>();
    return std::all_of(first, first + array.numel(), [](T value) { return std::isfinite(value); });
  });
}

Array reduce(const char* op, Fold fold, const Array& array, const AroundAxis& parts,
             const Shape& shape) {
  const kernels::Reductions& table = kernels::reductions(array.dtype());
  kernels::Fold kernel = table.sum;
  if (fold == Fold::mean) require_floating(op, array.dtype());
  if (fold == Fold::max || fold == Fold::min) {
    if (parts.length == 0)
      fail(op, "shape ", array.shape(), " has no elements to choose from; test numel() first");
    kernel = fold == Fold::max ? table.max : table.min;
  }
  const Packed packed(array);
  Array out(op, shape, array.dtype());
  const double divisor = fold == Fold::mean ? static_cast<double>(parts.length) : 1;
  if (parts.length <= short_block && out.numel() <= 256) {  // one round, on this thread
    kernel({out.mutable_data(), packed.data(), parts, short_block, 1, divisor}, 0, out.numel());
  } else {
    fold_in_rounds(op, kernel, out, packed.data(), parts, divisor);
  }
  if (fold == Fold::mean && parts.length > 1 && !is_finite(out)) {
    mean_of_huge(op, out, array, parts);
  }
  return out;
}

Array argmax(const Array& array, const AroundAxis& parts, const Shape& shape) {
  const Array packed = array.reshaped(array.shape());
  const Array maxima = reduce("argmax", Fold::max, packed, parts, shape);
  Array out("argmax", shape, int64);
  auto* indices = out.mutable_data<int64_t>();
  with_type(array.dtype(), [&]<class T>() {
    const auto find = [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) {
        const T* line =
            packed.data<T>() + i / parts.inner * parts.length * parts.inner + i % parts.inner;
        const T maximum = maxima.data<T>()[i];
        int64_t index = 0;
        while (line[index * parts.inner] != maximum && !std::isnan(line[index * parts.inner])) {
          ++index;
        }
        indices[i] = index;
      }
    };
    parallel_for(out.numel(), static_cast<double>(parts.length) + 20, 16, find);
  });
  return out;
}

}  // namespace tapegrad
