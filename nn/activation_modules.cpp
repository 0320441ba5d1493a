// The activation modules, and look-up by name.
#include <tapegrad/autograd/creation.hpp>
#include <tapegrad/autograd/formula_op.hpp>
#include <tapegrad/nn/activation_modules.hpp>
#include <tapegrad/nn/functional.hpp>

#include <cmath>

namespace tapegrad::nn {
namespace {

formulas::Parameters as_pair(const std::vector<double>& parameters) {
  return {parameters.empty() ? 0 : parameters[0], parameters.size() < 2 ? 0 : parameters[1]};
}

ActivationInfo info_of(const formulas::Function& function) {
  ActivationInfo info{function.name, {}, true};
  const auto [first, second] = function.parameter_names;
  if (first != nullptr) info.parameters.push_back({first, function.defaults.first});
  if (second != nullptr) info.parameters.push_back({second, function.defaults.second});
  return info;
}

std::size_t index_of(std::string_view name) {
  std::string known;
  for (std::size_t i = 0; i < activations().size(); ++i) {
    if (activations()[i].name == name) return i;
    known += (i == 0 ? "" : ", ") + activations()[i].name;
  }
  fail("activation", "there is none named \"", name, "\"; choose from ", known);
}

// Adds the defaults of the parameters that were left out.
void complete(std::vector<double>& parameters, const ActivationInfo& info) {
  if (parameters.size() > info.parameters.size()) {
    fail("activation", "got ", parameters.size(), " parameters, but ", info.name, " takes ",
         info.parameters.size());
  }
  while (parameters.size() < info.parameters.size()) {
    parameters.push_back(info.parameters[parameters.size()].default_value);
  }
}

}  // namespace

const std::vector<ActivationInfo>& activations() {
  static const std::vector<ActivationInfo> all = [] {
    std::vector<ActivationInfo> infos;
    for (const auto& function : formulas::functions().first(formulas::Activations::size)) {
      infos.push_back(info_of(function));
    }
    for (const char* name : {"softmax", "log_softmax", "softmin", "glu"}) {
      infos.push_back({name, {{"dim", -1}}});
    }
    infos.push_back({"prelu", {{"num_parameters", 1}, {"init", 0.25}}});
    infos.push_back({"rrelu", {{"lower", 1.0 / 8}, {"upper", 1.0 / 3}}});
    return infos;
  }();
  return all;
}

AnyModule activation(std::string_view name, std::vector<double> parameters) {
  const ActivationInfo& info = activations()[index_of(name)];
  if (info.pointwise) return Pointwise(name, std::move(parameters));
  complete(parameters, info);
  if (name == "rrelu") return RReLU(parameters[0], parameters[1]);

  const auto whole = Number(parameters[0]).as<int64_t>("activation");
  if (name == "prelu") return PReLU(whole, parameters[1]);
  if (name == "softmax") return Softmax(whole);
  if (name == "log_softmax") return LogSoftmax(whole);
  if (name == "softmin") return Softmin(whole);
  return GLU(whole);
}

Pointwise::Pointwise(std::string_view name, std::vector<double> parameters)
    : parameters_(std::move(parameters)) {
  const std::size_t index = index_of(name);
  if (!activations()[index].pointwise) fail("Pointwise", name, " is not; use nn::activation");
  complete(parameters_, activations()[index]);
  function_ = &formulas::functions()[index];
  check_parameters(*function_, as_pair(parameters_), float64);
}

Tensor Pointwise::forward(const Tensor& x) const {
  return evaluate(*function_, as_pair(parameters_), x);
}

std::string Pointwise::describe() const { return spell_call(function_->module_name, parameters_); }

std::string AlongDim::describe() const { return spell_call(name_, {static_cast<double>(dim_)}); }

Softmax::Softmax(Integer dim) : AlongDim("Softmax", functional::softmax, dim) {}
LogSoftmax::LogSoftmax(Integer dim) : AlongDim("LogSoftmax", functional::log_softmax, dim) {}
Softmin::Softmin(Integer dim) : AlongDim("Softmin", functional::softmin, dim) {}
GLU::GLU(Integer dim) : AlongDim("GLU", functional::glu, dim) {}

PReLU::PReLU(Integer num_parameters, double init) {
  const int64_t count = num_parameters;
  if (count < 1 || !std::isfinite(static_cast<float>(init))) {
    fail("PReLU", "got num_parameters = ", count, " and init = ", init,
         ", but needs 1 or the number of channels, and a finite init");
  }
  weight = register_parameter("weight", full({count}, init));
}

Tensor PReLU::forward(const Tensor& x) const { return functional::prelu(x, weight); }

std::string PReLU::describe() const {
  return spell_call("PReLU", {static_cast<double>(weight.numel())});
}

RReLU::RReLU(double lower, double upper) : lower_(lower), upper_(upper) {
  functional::check_rrelu_bounds(lower, upper);
}

Tensor RReLU::forward(const Tensor& x) const {
  return functional::rrelu(x, lower_, upper_, is_training());
}

std::string RReLU::describe() const { return spell_call("RReLU", {lower_, upper_}); }

}  // namespace tapegrad::nn
