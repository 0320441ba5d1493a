// A picture of the graph behind a tensor.
#pragma once

#include <tapegrad/autograd/tensor.hpp>

#include <string>
#include <utility>
#include <vector>

namespace tapegrad {

/// The graph behind `root` in Graphviz's language: ops, shapes, and small values and gradients.
/// Call it before `backward`, or after `backward({.retain_graph = true})` to see the gradients.
/// `names` labels tensors: `{{"x", x}}`, or `model.named_parameters()`.
[[nodiscard]] std::string to_dot(const Tensor& root,
                                 const std::vector<std::pair<std::string, Tensor>>& names = {});

}  // namespace tapegrad
