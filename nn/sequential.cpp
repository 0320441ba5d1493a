// A Sequential is nothing but its children, so its copies all see what one of them adds.
#include <tapegrad/nn/sequential.hpp>

namespace tapegrad::nn {

Sequential::Sequential(std::initializer_list<AnyModule> modules) {
  for (const AnyModule& module : modules) add(module);
}

void Sequential::add(const AnyModule& module) { register_module(std::to_string(size()), module); }

const AnyModule& Sequential::operator[](int64_t index) const {
  const auto count = static_cast<int64_t>(size());
  if (index < -count || index >= count) {
    fail("Sequential", "index ", index, " is out of range for ", count, " modules");
  }
  return named_children()[index < 0 ? index + count : index].second;
}

Tensor Sequential::forward(const Tensor& x) const {
  const Named<AnyModule>& layers = named_children();
  if (layers.empty()) return x;
  Tensor y = layers[0].second(x);
  for (std::size_t i = 1; i < layers.size(); ++i) y = layers[i].second(y);
  return y;
}

}  // namespace tapegrad::nn
