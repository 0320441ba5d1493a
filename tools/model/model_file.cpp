// The model file: safetensors, with the layers under Sequential's keys and the rest as JSON in the
// metadata. docs/command.md describes each field.
#include <tapegrad/tensor/random.hpp>
#include <tapegrad/tools/model/table_model.hpp>
#include <tapegrad/tools/table/text.hpp>

#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

namespace tapegrad::tools {
namespace {

using nlohmann::json;

constexpr const char* version_key = "tapegrad_model";
constexpr const char* version = "1";

void require(bool holds, const char* what) {
  if (!holds) throw Error(what);
}

}  // namespace

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Scaling, mean, scale)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Squash, centre, width, scaling)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Architecture, hidden, activation)

static void to_json(json& fields, const Input& input) {
  fields = {{"name", input.name}, {"marks_missing", input.marks_missing}};
  if (input.is_categorical()) {
    fields.update({{"labels", input.labels}, {"shares", input.shares}});
    return;
  }
  fields.update({{"unit", input.unit},
                 {"fill", input.fill},
                 {"low", input.low},
                 {"high", input.high},
                 {"scaling", input.scaling}});
  if (input.squash) fields["squash"] = *input.squash;
}

static void from_json(const json& fields, Input& input) {
  fields.at("name").get_to(input.name);
  fields.at("marks_missing").get_to(input.marks_missing);
  if (fields.contains("labels")) {
    fields.at("labels").get_to(input.labels);
    fields.at("shares").get_to(input.shares);
    require(input.is_categorical() && input.labels.size() == input.shares.size(),
            "an input does not have one share for each label");
    return;
  }
  fields.at("unit").get_to(input.unit);
  fields.at("fill").get_to(input.fill);
  fields.at("low").get_to(input.low);
  fields.at("high").get_to(input.high);
  fields.at("scaling").get_to(input.scaling);
  require(input.scaling.scale > 0 && input.low <= input.high, "an input has an impossible scale");
  if (!fields.contains("squash")) return;
  input.squash = fields.at("squash").get<Squash>();
  require(input.squash->width > 0 && input.squash->scaling.scale > 0,
          "an input has an impossible squash");
}

static void to_json(json& fields, const Target& target) {
  fields = {{"name", target.name}};
  if (target.is_categorical()) {
    fields["labels"] = target.labels;
  } else {
    fields["scaling"] = target.scaling;
    if (target.log_limit) fields["log_limit"] = *target.log_limit;
  }
}

static void from_json(const json& fields, Target& target) {
  fields.at("name").get_to(target.name);
  if (fields.contains("labels")) {
    fields.at("labels").get_to(target.labels);
    require(target.labels.size() >= 2, "the target has fewer than two classes");
  } else {
    fields.at("scaling").get_to(target.scaling);
    require(target.scaling.scale > 0, "the target has an impossible scale");
    if (fields.contains("log_limit")) target.log_limit = fields.at("log_limit").get<double>();
  }
}

namespace {

json field(const StateDict& state, const std::string& key) {
  const auto found = state.metadata.find(key);
  if (found == state.metadata.end()) throw Error("its metadata lacks " + in_quotes(key));
  return json::parse(found->second);
}

TableModel model_from(const StateDict& state) {
  auto inputs = field(state, "inputs").get<std::vector<Input>>();
  auto architecture = field(state, "architecture").get<Architecture>();
  std::vector<std::string> missing_words;
  if (state.metadata.contains("missing")) field(state, "missing").get_to(missing_words);
  require(!inputs.empty(), "it has no inputs");
  require(architecture.hidden.size() < state.tensors.size(), "it has more layers than tensors");

  // New layers draw random weights. Loading must not disturb the caller's random numbers.
  const RandomState random = random_state();
  TableModel model(std::move(inputs), field(state, "target").get<Target>(), std::move(architecture),
                   std::move(missing_words));
  set_random_state(random);

  nn::Sequential network = model.network();
  network.load_state_dict(state);
  for (const Tensor& parameter : network.parameters()) {
    require(std::ranges::all_of(parameter.span<float>(), [](float x) { return std::isfinite(x); }),
            "a weight is not finite");
  }
  return model;
}

}  // namespace

void TableModel::save(const std::string& path) const {
  StateDict state = network_.state_dict();
  state.metadata[version_key] = version;
  state.metadata["architecture"] = json(architecture_).dump();
  state.metadata["inputs"] = json(inputs_).dump();
  state.metadata["target"] = json(target_).dump();
  if (!missing_words_.empty()) state.metadata["missing"] = json(missing_words_).dump();
  tapegrad::save(state, path);
}

TableModel TableModel::load(const std::string& path) {
  const StateDict state = tapegrad::load(path);
  const auto found = state.metadata.find(version_key);
  if (found == state.metadata.end()) {
    fail(printable(path),
         "this file has weights, but no columns, scaling or labels, so `tapegrad train` ",
         "did not write it; load it into your own model with tg::load");
  }
  if (found->second != version) {
    fail(printable(path), "the model file has version ", in_quotes(found->second),
         ", but this tapegrad reads version ", version, "; use a newer tapegrad");
  }
  try {
    return model_from(state);
  } catch (const std::exception& error) {
    fail(printable(path), "the model file is damaged: ", printable(error.what()));
  }
}

}  // namespace tapegrad::tools
