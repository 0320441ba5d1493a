// PReLU, GLU and the elementwise losses, on a batch at a time.
#include <tapegrad/tensor/formulas/losses.hpp>
#include <tapegrad/tensor/kernels/layers.hpp>
#include <tapegrad/tensor/kernels/plane_loop.hpp>

namespace tapegrad::kernels::TAPEGRAD_TARGET {
namespace {

using formulas::where;

template <class T>
struct Formulas {
  using B = Batch<T>;

  // A slope of 0 gives 0 even at -inf, and a NaN in x comes through.
  static B leaky(B x, B slope, B v) {
    return where(x > 0, v, where(x <= 0, where(slope == 0, 0, slope * v), x));
  }
  static B below_zero(B x, B g) { return where(x > 0, 0, g * x); }
  static B gated(B a, B b) { return a * formulas::Sigmoid{}.value(b); }
  static B gate_gradient(B a, B b, B g) { return g * (a * formulas::Sigmoid{}.slope(b)); }

  template <class Formula>
  static B value(B p, B t, B setting) {
    return Formula::value(p, t, setting);
  }
  template <class Formula>
  static B gradient(B p, B t, B setting, B g, B scale) {
    return g * scale * Formula::slope(p, t, setting);
  }
};

template <class T, class Formula>
constexpr Loss loss{over_plane<T, Formulas<T>::template value<Formula>>,
                    over_plane<T, Formulas<T>::template gradient<Formula>>};

template <class T>
constexpr Layers row{.leaky = over_plane<T, Formulas<T>::leaky>,
                     .below_zero = over_plane<T, Formulas<T>::below_zero>,
                     .gated = over_plane<T, Formulas<T>::gated>,
                     .gate_gradient = over_plane<T, Formulas<T>::gate_gradient>,
                     .squared_error = loss<T, formulas::SquaredError>,
                     .absolute_error = loss<T, formulas::AbsoluteError>,
                     .huber = loss<T, formulas::Huber>,
                     .binary_cross_entropy = loss<T, formulas::BinaryCrossEntropy>,
                     .binary_cross_entropy_of_logit = loss<T, formulas::BinaryCrossEntropyOfLogit>};

}  // namespace

constinit const ByDType<Layers> layers{row<float>, row<double>, {}};

}  // namespace tapegrad::kernels::TAPEGRAD_TARGET
