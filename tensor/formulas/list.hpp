// Every formula, listed once. The kernel table, look-up by name, the tests, the benchmarks and the
// plots all follow these lists.
#pragma once

#include <tapegrad/tensor/formulas/activations.hpp>
#include <tapegrad/tensor/formulas/elementary.hpp>
#include <tapegrad/tensor/formulas/gated.hpp>
#include <tapegrad/tensor/formulas/piecewise.hpp>

namespace tapegrad::formulas {

template <class... Formulas>
struct List {
  static constexpr int size = sizeof...(Formulas);

  template <class... More>
  using With = List<Formulas..., More...>;

  template <class Formula>
  static consteval int index_of() {
    static_assert((std::is_same_v<Formula, Formulas> || ...), "add the formula to list.hpp");
    int index = 0;
    static_cast<void>(((std::is_same_v<Formula, Formulas> || (++index, false)) || ...));
    return index;
  }
};

// clang-format off
using Activations = List<
    Relu,
    Relu6,
    LeakyRelu,
    Elu,
    Selu,
    Celu,
    Gelu,
    GeluTanh,
    Silu,
    Mish,
    Sigmoid,
    LogSigmoid,
    Tanh,
    Softplus,
    Softsign,
    Hardtanh,
    Hardsigmoid,
    Hardswish,
    Threshold,
    Hardshrink,
    Softshrink,
    Tanhshrink>;
// clang-format on

using All = Activations::With<Exp, Expm1, Log, Log1p, Sqrt, Abs, Pow, Sin, Cos, Erf, Erfc>;

}  // namespace tapegrad::formulas
