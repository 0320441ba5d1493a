// Four billion calls of the C library for each function would take hours. Over a block of
// neighbouring floats a smooth function is very nearly a polynomial, so the truth is interpolated,
// and computed in full wherever a check shows that the polynomial does not fit.
#include "sweep.hpp"

#include <tapegrad/autograd/creation.hpp>
#include <tapegrad/autograd/engine.hpp>

#include <array>
#include <bit>
#include <cfloat>
#include <cmath>
#include <cstring>

#if defined(__x86_64__)
#define WIDEST_VECTORS [[gnu::target_clones("avx512f", "avx2", "default")]]
#else
#define WIDEST_VECTORS
#endif

namespace accuracy {
namespace {

namespace tg = tapegrad;

constexpr int block_size = 4096;
template <class T>
using Block = std::array<T, block_size>;

// The positions in a block that the polynomial goes through, and those where it is checked.
constexpr std::array<int, 6> nodes = {0, 391, 1415, 2680, 3704, 4095};
constexpr std::array<int, 7> checks = {1, 150, 850, 2048, 3245, 3945, 4094};
constexpr double tolerance = 0x1p-34;  // relative, so a thousandth of an ULP

using Column = double Jet<double>::*;
using Coefficients = std::array<double, nodes.size()>;

WIDEST_VECTORS void evaluate_newton_form(Coefficients c, Block<double>& out) {
  for (int i = 0; i < block_size; ++i) {
    double sum = c.back();
    for (int k = nodes.size() - 2; k >= 0; --k) sum = sum * (double(i) - nodes[k]) + c[k];
    out[i] = sum;
  }
}

// The truth of one column, value or slope, over one block.
class Truth {
 public:
  Truth(const Case& which, Column column)
      : which_(which), function_(reference<double>(which)), column_(column) {}

  void move_to(const Block<float>& xs) {
    // The ends of a floor's interval are round numbers, so only a block's first x can differ.
    floor_ = floor_at(xs.back());
    if (!interpolate(xs)) {
      for (int i = 0; i < block_size; ++i) values_[i] = at(xs[i]);
    }
  }

  void judge(const Block<float>& xs, const float* got, Worst& worst) const {
    const bool floor_differs = floor_at(xs[0]) != floor_;
    if (!floor_differs && !any_above(worst.error, got, values_, floor_)) return;
    for (int i = 0; i < block_size; ++i) {
      if (!is_above(worst.error, got[i], values_[i], i == 0 ? 0 : floor_)) continue;
      worst.note(ulp_error(got[i], values_[i], floor_at(xs[i]), tg::float32), xs[i]);
    }
  }

 private:
  [[nodiscard]] double at(float x) const { return function_(x).*column_; }

  [[nodiscard]] double floor_at(float x) const {
    return column_ == &Jet<double>::slope ? slope_floor(which_, x) : 0;
  }

  bool interpolate(const Block<float>& xs) {
    Coefficients c{};
    for (std::size_t k = 0; k < c.size(); ++k) c[k] = at(xs[nodes[k]]);
    for (std::size_t order = 1; order < c.size(); ++order) {
      for (std::size_t k = c.size() - 1; k >= order; --k) {
        c[k] = (c[k] - c[k - 1]) / (nodes[k] - nodes[k - order]);
      }
    }
    evaluate_newton_form(c, values_);
    return std::all_of(checks.begin(), checks.end(), [&](int i) {
      const double truth = at(xs[i]);
      return std::abs(values_[i] - truth) <= tolerance * std::max<double>(std::abs(truth), FLT_MIN);
    });
  }

  // A quick filter for ulp_error: false only if the error is at most a thousandth above `bound`.
  static bool is_above(double bound, double got, double truth, double floor) {
    constexpr std::uint64_t exponent_bits = 0x7ff0000000000000;
    const double size = std::max(std::abs(truth), floor);
    const auto power = std::bit_cast<double>(std::bit_cast<std::uint64_t>(size) & exponent_bits);
    const double allowed = size < FLT_MIN ? FLT_MIN : power * ((bound + 0.001) * FLT_EPSILON);
    return !(std::abs(got - truth) <= allowed);
  }

  WIDEST_VECTORS static bool any_above(double bound, const float* got, const Block<double>& truths,
                                       double floor) {
    std::int64_t count = 0;
    for (int i = 0; i < block_size; ++i) count += is_above(bound, got[i], truths[i], floor) ? 1 : 0;
    return count > 0;
  }

  Case which_;
  std::function<Jet<double>(double)> function_;
  Column column_;
  double floor_ = 0;
  Block<double> values_{};
};

}  // namespace

std::vector<Errors> sweep_float32(const Case& unrounded, int stride) {
  const Case which = rounded_to(tg::float32, unrounded);
  const auto function = subject(which);
  const Tensor ones = tg::ones({block_size});
  Truth values(which, &Jet<double>::value);
  Truth slopes(which, &Jet<double>::slope);
  std::vector<Errors> errors(isa_count());

  Block<float> xs{};
  for (std::uint64_t first = 0; first >> 32 == 0; first += std::uint64_t{block_size} * stride) {
    for (int i = 0; i < block_size; ++i) xs[i] = std::bit_cast<float>(std::uint32_t(first + i));
    if (!std::isfinite(xs[0])) continue;
    values.move_to(xs);
    slopes.move_to(xs);
    const Tensor x = tg::empty({block_size});
    std::memcpy(x.array().mutable_data(), xs.data(), sizeof xs);
    x.requires_grad_();
    for (std::size_t isa = 0; isa < errors.size(); ++isa) {
      use_isa(static_cast<int>(isa));
      const Tensor y = function(x);
      const Tensor dy = tg::grad(y, {x}, {.upstream = ones})[0];
      values.judge(xs, y.span<float>().data(), errors[isa].value);
      slopes.judge(xs, dy.span<float>().data(), errors[isa].slope);
    }
  }
  return errors;
}

}  // namespace accuracy
