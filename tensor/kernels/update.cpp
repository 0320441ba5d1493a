// The update rules of SGD, Adam, AdamW and RMSprop. p is the parameter and g its gradient.
#include <tapegrad/tensor/formulas/lanes.hpp>
#include <tapegrad/tensor/kernels/simd.hpp>
#include <tapegrad/tensor/kernels/update.hpp>

#include <limits>

namespace tapegrad::kernels::TAPEGRAD_TARGET {
namespace {

using formulas::at_least;
using formulas::mul_add;

template <class T>
Batch<T> splat(double value) {
  return Batch<T>(static_cast<T>(value));
}

// Whatever belongs to a dead unit decays towards 0, and arithmetic on subnormal numbers is slow.
template <class T>
Batch<T> flush(const Batch<T>& x) {
  constexpr T smallest_normal = std::numeric_limits<T>::min();
  return xsimd::select(xsimd::abs(x) < Batch<T>(smallest_normal), splat<T>(0), x);
}

// At least the root of the smallest normal number, so that a flushed square never divides by 0.
template <class T>
Batch<T> safe_eps(double eps) {
  constexpr double least = sizeof(T) == 4 ? 0x1p-63 : 0x1p-511;
  return splat<T>(eps > least ? eps : least);
}

// A running average: each call sets it to keep * average + take * x, and returns that.
template <class T>
struct Average {
  Average(void* data, double keep, double take)
      : data(static_cast<T*>(data)), keep(splat<T>(keep)), take(splat<T>(take)) {}

  Batch<T> operator()(const Batch<T>& x, int64_t i, auto lanes) const {
    const Batch<T> average = flush(mul_add(take, x, keep * load(data + i, lanes)));
    store(data + i, average, lanes);
    return average;
  }

  T* data;
  Batch<T> keep;
  Batch<T> take;
};

// What every method does: p -= rate * direction(g), with weight decay and `maximize`.
template <class T, class Direction>
void descend(const UpdateRule& rule, double rate, const Update& update, int64_t begin, int64_t end,
             const Direction& direction) {
  auto* parameter = static_cast<T*>(update.parameter);
  const auto* gradient = static_cast<const T*>(update.gradient);
  const bool maximize = rule.maximize;
  const bool decays = rule.weight_decay != 0;
  const bool decoupled = rule.method == Method::adamw;
  const auto decay = splat<T>(decoupled ? 1 - rule.lr * rule.weight_decay : rule.weight_decay);
  const auto downhill = splat<T>(-rate);

  for_each_batch<T>(end - begin, [&](int64_t offset, auto lanes) {
    const int64_t i = begin + offset;
    Batch<T> p = load(parameter + i, lanes);
    Batch<T> g = load(gradient + i, lanes);
    if (maximize) g = -g;
    if (decays && decoupled) p *= decay;
    if (decays && !decoupled) g = mul_add(decay, p, g);
    p = mul_add(downhill, direction(g, i, lanes), p);
    store(parameter + i, decays ? flush(p) : p, lanes);
  });
}

// v = momentum v + (1 - dampening) g, starting from g. The direction is v; Nesterov's looks ahead.
template <class T>
TAPEGRAD_KERNEL void sgd(const UpdateRule& rule, const Update& update, int64_t begin, int64_t end) {
  const Average<T> velocity(update.velocity, rule.momentum,
                            update.factors.t == 1 ? 1 : 1 - rule.dampening);
  const bool nesterov = rule.nesterov;
  descend<T>(rule, rule.lr, update, begin, end, [&](const Batch<T>& g, int64_t i, auto lanes) {
    if (velocity.data == nullptr) return g;
    const Batch<T> v = velocity(g, i, lanes);
    return nesterov ? mul_add(velocity.keep, v, g) : v;
  });
}

// m and s average g and g^2, and are corrected for starting at 0. The direction is m / sqrt(s).
template <class T>
TAPEGRAD_KERNEL void adam(const UpdateRule& rule, const Update& update, int64_t begin,
                          int64_t end) {
  const Average<T> mean(update.velocity, rule.beta1, 1 - rule.beta1);
  const Average<T> square(update.square, rule.beta2, 1 - rule.beta2);
  auto* largest = static_cast<T*>(update.extra);
  const auto root_correction = splat<T>(update.factors.root_correction);
  const auto eps = safe_eps<T>(rule.eps);
  const double rate = rule.lr * update.factors.mean_correction;
  descend<T>(rule, rate, update, begin, end, [&](const Batch<T>& g, int64_t i, auto lanes) {
    Batch<T> s = square(g * g, i, lanes);
    if (largest != nullptr) {
      s = at_least(s, load(largest + i, lanes));
      store(largest + i, s, lanes);
    }
    return mean(g, i, lanes) / mul_add(xsimd::sqrt(s), root_correction, eps);
  });
}

// s averages g^2, less the squared mean if centred. The direction is g / sqrt(s), with momentum.
template <class T>
TAPEGRAD_KERNEL void rmsprop(const UpdateRule& rule, const Update& update, int64_t begin,
                             int64_t end) {
  const Average<T> velocity(update.velocity, rule.momentum, 1);
  const Average<T> square(update.square, rule.alpha, 1 - rule.alpha);
  const Average<T> mean(update.extra, rule.alpha, 1 - rule.alpha);
  const auto eps = safe_eps<T>(rule.eps);
  descend<T>(rule, rule.lr, update, begin, end, [&](const Batch<T>& g, int64_t i, auto lanes) {
    Batch<T> s = square(g * g, i, lanes);
    if (mean.data != nullptr) {
      const Batch<T> m = mean(g, i, lanes);
      s = at_least(s - m * m, 0);  // under a steady gradient, rounding can take it below
    }
    const Batch<T> scaled = g / (xsimd::sqrt(s) + eps);
    return velocity.data != nullptr ? velocity(scaled, i, lanes) : scaled;
  });
}

template <class T>
constexpr UpdateKernels row = {{sgd<T>, adam<T>, adam<T>, rmsprop<T>}};

}  // namespace

constinit const ByDType<UpdateKernels> update_kernels = {row<float>, row<double>, {}};

}  // namespace tapegrad::kernels::TAPEGRAD_TARGET
