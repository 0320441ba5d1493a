// Sampling activations for the sections Curves and Stack neurons.
#include <tapegrad/tools/explorer/sections.hpp>
#include <tapegrad/tools/lab/probes.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <string>

namespace tapegrad::explorer {
namespace {

using Numbers = std::vector<double>;

// first / per_unit, ..., last / per_unit. A division gives 0.15 exactly as the literal does.
Numbers fractions(int first, int last, double per_unit) {
  Numbers values;
  for (int i = first; i <= last; ++i) values.push_back(i / per_unit);
  return values;
}

Tensor as_tensor(const Numbers& values) { return from_vector(values, {values.size()}); }

// Where a slider may stop. Every kink and jump that these make falls on a sample of x.
Numbers stops_of(const std::string& activation, const nn::ActivationParameter& parameter) {
  static const std::map<std::string, Numbers> known = {
      {"leaky_relu.negative_slope", fractions(0, 20, 20)},
      {"prelu.init", fractions(-10, 10, 10)},
      {"rrelu.lower", {0, 0.25}},
      {"rrelu.upper", {0.25, 0.5, 0.75, 1}},
      {"elu.alpha", fractions(0, 10, 4)},
      {"celu.alpha", fractions(1, 10, 4)},
      {"softplus.beta", {0.5, 2, 4, 10}},
      {"softplus.threshold", {1, 2}},
      {"hardtanh.min", fractions(-4, 0, 2)},
      {"hardtanh.max", fractions(1, 5, 2)},
      {"threshold.threshold", fractions(-2, 4, 2)},
      {"threshold.value", fractions(-2, 2, 1)},
      {"hardshrink.lambda", fractions(0, 8, 4)},
      {"softshrink.lambda", fractions(0, 8, 4)}};
  const auto found = known.find(activation + '.' + parameter.name);
  Numbers stops = found == known.end() ? Numbers() : found->second;
  if (std::ranges::count(stops, parameter.default_value) == 0) {
    stops.push_back(parameter.default_value);
  }
  std::ranges::sort(stops);
  return stops;
}

// One derivative at each sample, and its two limits wherever they differ.
Json curve(const nn::Module& f, const Tensor& x, int order) {
  constexpr double nudge = 1e-10;
  const Tensor left = lab::derivative(f, x - nudge, order);
  const Tensor right = lab::derivative(f, x + nudge, order);
  Json jumps = Json::array();
  for (std::int64_t i = 0; i < x.numel(); ++i) {
    if (std::abs(left.at({i}) - right.at({i})) < 1e-5) continue;
    jumps.push_back({{"index", i},
                     {"left", brief(left.slice(0, i, i + 1), 7)[0]},
                     {"right", brief(right.slice(0, i, i + 1), 7)[0]}});
  }
  return {{"y", brief(lab::derivative(f, x, order).to_vector<double>())}, {"jumps", jumps}};
}

Json curves_of(const std::string& name, const Numbers& arguments, const Tensor& x) {
  const nn::AnyModule f = nn::activation(name, arguments);
  f.to(float64);
  f.eval();
  return Json::array({curve(f, x, 0), curve(f, x, 1), curve(f, x, 2)});
}

Json setting(const std::string& name, const Numbers& arguments, const Tensor& x) {
  Json result = {{"orders", curves_of(name, arguments, x)}};
  if (name == "rrelu") {
    for (const double leak : arguments) result["band"].push_back(curves_of(name, {leak, leak}, x));
  }
  return result;
}

// Every way to follow one of `lists` with one of `stops`.
std::vector<Numbers> extend(const std::vector<Numbers>& lists, const Numbers& stops) {
  std::vector<Numbers> longer;
  for (const Numbers& list : lists) {
    for (const double stop : stops) longer.emplace_back(list).push_back(stop);
  }
  return longer;
}

Json describe(const nn::ActivationInfo& info, const Tensor& x) {
  Json parameters = Json::array();
  std::vector<Numbers> combinations(1);
  for (const nn::ActivationParameter& parameter : info.parameters) {
    const Numbers stops = stops_of(info.name, parameter);
    combinations = extend(combinations, stops);
    if (stops.size() == 1) continue;
    const auto initial = std::ranges::find(stops, parameter.default_value) - stops.begin();
    const bool is_leak = parameter.name == "negative_slope" || parameter.name == "init";
    parameters.push_back({{"name", is_leak ? "leak" : parameter.name},
                          {"stops", brief(stops)},
                          {"initial", initial}});
  }
  Json settings = Json::array();
  for (const Numbers& arguments : combinations)
    settings.push_back(setting(info.name, arguments, x));
  return {{"name", info.name}, {"parameters", parameters}, {"settings", settings}};
}

bool acts_on_vectors(const nn::ActivationInfo& info) {
  return !info.parameters.empty() && info.parameters[0].name == "dim";
}

}  // namespace

Json curves() {
  const Numbers x = fractions(-160, 160, 20);
  Json activations = Json::array();
  for (const nn::ActivationInfo& info : nn::activations()) {
    if (!acts_on_vectors(info)) activations.push_back(describe(info, as_tensor(x)));
  }
  return {{"x", brief(x)}, {"activations", activations}};
}

Json vectors() {
  Json inputs = Json::array();
  Json outputs = Json::object();
  for (const double moving : fractions(-60, 60, 10)) {
    const Numbers input = {2, 1, moving, -1};
    inputs.push_back(brief(input));
    for (const nn::ActivationInfo& info : nn::activations()) {
      if (!acts_on_vectors(info)) continue;
      const Tensor output = nn::activation(info.name)(as_tensor(input));
      outputs[info.name].push_back(brief(output.to_vector<double>()));
    }
  }
  return {{"inputs", inputs}, {"moving", 2}, {"outputs", outputs}};
}

// The page's slopes go in quarters and its inputs in twentieths, so their products go in
// eightieths.
Json neurons() {
  constexpr int per_unit = 80;
  constexpr int reach = 40;
  const Tensor x = as_tensor(fractions(-reach * per_unit, reach * per_unit, per_unit));
  Json tables = Json::object();
  for (const char* name : {"relu", "gelu", "sigmoid", "tanh"}) {
    tables[name] = brief(nn::activation(name)(x), 7);
  }
  return {{"step", 1.0 / per_unit}, {"tables", tables}};
}

}  // namespace tapegrad::explorer
