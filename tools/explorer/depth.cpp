// Probing deep networks for the section Depth.
#include <tapegrad/tools/explorer/sections.hpp>
#include <tapegrad/tools/lab/probes.hpp>

namespace tapegrad::explorer {

Json depth() {
  const nn::Named<lab::Initialiser> initialisers = {
      {"He", [](const Tensor& weight) { nn::init::he_normal_(weight); }},
      {"Xavier", [](const Tensor& weight) { nn::init::xavier_normal_(weight); }},
      {"default", [](const Tensor&) {}},
      {"variance 1", [](const Tensor& weight) { nn::init::normal_(weight); }}};

  Json result = Json::object();
  for (const char* activation : {"relu", "leaky_relu", "gelu", "elu", "selu", "tanh", "sigmoid"}) {
    for (const auto& [name, initialise] : initialisers) {
      manual_seed(0);
      const lab::Layers layers = lab::probe_deep_network(nn::activation(activation), initialise);
      result[activation][name] = {{"signal", brief(layers.signal)},
                                  {"gradient", brief(layers.gradient)},
                                  {"dead", brief(layers.dead)}};
    }
  }
  return result;
}

}  // namespace tapegrad::explorer
