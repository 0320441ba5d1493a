// Which cases are measured, and how the library computes them.
#include "subject.hpp"

#include <tapegrad/autograd/pointwise.hpp>
#include <tapegrad/nn/activation_modules.hpp>
#include <tapegrad/tensor/isa.hpp>

#include <cfloat>
#include <cmath>
#include <map>

namespace accuracy {

namespace tg = tapegrad;

std::vector<Case> activation_cases() {
  std::vector<Case> cases;
  for (const auto& info : tg::nn::activations()) {
    if (!info.pointwise) continue;
    cases.push_back({info.name});
    for (const auto& parameter : info.parameters) {
      cases.back().parameters.push_back(parameter.default_value);
    }
  }
  return cases;
}

std::vector<Case> odd_parameter_cases(DType dtype) {
  const double largest = dtype == tg::float32 ? FLT_MAX : DBL_MAX;
  const double smallest = dtype == tg::float32 ? FLT_TRUE_MIN : DBL_TRUE_MIN;
  std::vector<Case> cases = {{"softplus", {2, 5}},          {"softplus", {0.7, 0}},
                             {"softplus", {3, -7}},         {"softplus", {0.5, 0}},
                             {"softplus", {1.3, INFINITY}}, {"hardtanh", {-2, 0.7}},
                             {"hardtanh", {0.3, 0.3}},      {"threshold", {-0.7, 2.5}},
                             {"hardshrink", {0}},           {"hardshrink", {1.3}},
                             {"softshrink", {0}},           {"softshrink", {1.3}},
                             {"leaky_relu", {0}},           {"elu", {0}}};
  for (const double p : {0.7, -1.9, 13.0, 1e-30, -3e-21, 7e25, largest, -largest, 3 * smallest}) {
    for (const char* name : {"leaky_relu", "elu", "celu"}) cases.push_back({name, {p}});
    cases.push_back({"softplus", {p, 20}});
  }
  return cases;
}

namespace {

const std::map<std::string, Tensor (*)(const Tensor&)> elementary = {
    {"exp", tg::exp},   {"expm1", tg::expm1}, {"log", tg::log}, {"log1p", tg::log1p},
    {"sqrt", tg::sqrt}, {"abs", tg::abs},     {"sin", tg::sin}, {"cos", tg::cos},
    {"erf", tg::erf},   {"erfc", tg::erfc}};

}  // namespace

std::vector<Case> elementary_cases() {
  std::vector<Case> cases;
  cases.reserve(elementary.size());
  for (const auto& entry : elementary) cases.push_back({entry.first});
  for (const double y : {2.0, 3.0, 7.0, 0.5, 1.75, -1.0, -2.0, -0.5, -15.25, 40.0}) {
    cases.push_back({"pow", {y}});
  }
  return cases;
}

Case rounded_to(DType dtype, Case which) {
  if (dtype == tg::float32) {
    for (double& parameter : which.parameters) parameter = static_cast<float>(parameter);
  }
  return which;
}

std::string label(const Case& which) {
  return which.parameters.empty() ? which.name : tg::nn::spell_call(which.name, which.parameters);
}

std::function<Tensor(const Tensor&)> subject(const Case& which) {
  if (elementary.contains(which.name)) return elementary.at(which.name);
  if (which.name == "pow") {
    return [y = which.parameters[0]](const Tensor& x) { return tg::pow(x, y); };
  }
  return tg::nn::activation(which.name, which.parameters);
}

int isa_count() { return static_cast<int>(tg::kernels::widest_isa()) + 1; }

void use_isa(int index) { tg::kernels::chosen_isa = static_cast<tg::kernels::Isa>(index); }

}  // namespace accuracy
