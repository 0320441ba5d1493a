// The numbers in the explorer page are the library's. The browser test in tools/explorer/test
// checks that the page shows those numbers.
#include <tapegrad/tapegrad.hpp>
#include <tapegrad/tools/explorer/explorer.hpp>
#include <tapegrad/tools/lab/probes.hpp>
#include <tapegrad/tools/lab/problems.hpp>

#include <nlohmann/json.hpp>

#include "support/catch.hpp"

namespace tg = tapegrad;
namespace nn = tg::nn;
using nlohmann::json;

namespace {

const std::string& page() {
  static const std::string html = tg::explorer::page();
  return html;
}

const json& data() {
  static const json parsed = [] {
    const std::size_t start = page().find('{', page().find("application/json"));
    return json::parse(page().substr(start, page().find("</script>", start) - start));
  }();
  return parsed;
}

tg::Tensor tensor_of(const json& list) {
  return tg::from_vector(list.get<std::vector<double>>(), {list.size()});
}

// Equal to the six digits that the page holds.
bool agrees(const json& list, const tg::Tensor& expected, double absolute = 0) {
  const tg::Tensor error = tg::abs(tensor_of(list) - expected);
  return (error <= 1e-5 * tg::abs(expected) + absolute).min().item() == 1;
}

const json& activation(const std::string& name) {
  for (const json& each : data()["curves"]["activations"]) {
    if (each["name"] == name) return each;
  }
  throw std::runtime_error("the page has no curve for " + name);
}

// The stops of the setting at `index`. The last parameter moves fastest.
std::vector<double> arguments_of(const json& parameters, std::size_t index) {
  std::vector<double> arguments(parameters.size());
  for (std::size_t i = parameters.size(); i-- > 0;) {
    const json& stops = parameters[i]["stops"];
    arguments[i] = stops[index % stops.size()];
    index /= stops.size();
  }
  return arguments;
}

// "x:left>right" for each jump of one derivative, in an activation's last setting.
std::string jumps(const std::string& name, int order) {
  std::string text;
  for (const json& jump : activation(name)["settings"].back()["orders"][order]["jumps"]) {
    const json& x = data()["curves"]["x"][jump["index"].get<std::size_t>()];
    text += x.dump() + ':' + jump["left"].dump() + '>' + jump["right"].dump() + ' ';
  }
  return text;
}

}  // namespace

TEST_CASE("the explorer is one complete page under 3 MB", "[explorer]") {
  CHECK(page().size() < 3'000'000);
  CHECK(page().find("<!-- {{") == std::string::npos);
  CHECK(page().find(" src=") == std::string::npos);
  CHECK(data()["curves"]["activations"].size() + data()["vectors"]["outputs"].size() ==
        nn::activations().size());
}

TEST_CASE("every curve at every slider stop is the library's", "[explorer]") {
  const tg::Tensor x = tensor_of(data()["curves"]["x"]);
  for (const json& entry : data()["curves"]["activations"]) {
    const std::string name = entry["name"];
    for (std::size_t i = 0; i < entry["settings"].size(); ++i) {
      std::vector<double> arguments = arguments_of(entry["parameters"], i);
      if (name == "prelu") arguments.insert(arguments.begin(), 1);  // one shared slope
      const nn::AnyModule f = nn::activation(name, arguments);
      f.to(tg::float64);
      f.eval();
      for (int order = 0; order <= 2; ++order) {
        CAPTURE(name, arguments, order);
        CHECK(agrees(entry["settings"][i]["orders"][order]["y"], tg::lab::derivative(f, x, order)));
      }
    }
  }
}

TEST_CASE("kinks and jumps are found where they are, and nowhere else", "[explorer]") {
  CHECK(jumps("relu", 0).empty());
  CHECK(jumps("relu6", 1) == "0:0>1 6:1>0 ");
  CHECK(jumps("hardshrink", 0) == "-2:-2>0 2:0>2 ");
  CHECK(jumps("hardswish", 1) == "-3:0>-0.5 3:1.5>1 ");
  CHECK(jumps("softsign", 2) == "0:2>-2 ");
  CHECK(jumps("leaky_relu", 1).empty());  // a leak of 1
  for (int order = 0; order <= 2; ++order) CHECK(jumps("gelu", order).empty());
}

TEST_CASE("the vector activations and the units' tables are the library's", "[explorer]") {
  const json& vectors = data()["vectors"];
  for (const auto& entry : vectors["outputs"].items()) {
    for (std::size_t i = 0; i < vectors["inputs"].size(); ++i) {
      CHECK(agrees(entry.value()[i], nn::activation(entry.key())(tensor_of(vectors["inputs"][i]))));
    }
  }
  for (const auto& entry : data()["neurons"]["tables"].items()) {
    const std::size_t count = entry.value().size();
    const double reach =
        data()["neurons"]["step"].get<double>() * static_cast<double>(count - 1) / 2;
    const tg::Tensor x = tg::linspace(-reach, reach, count, tg::float64);
    CHECK(agrees(entry.value(), nn::activation(entry.key())(x), 1e-7));
  }
}

TEST_CASE("the replays and the deep networks are real runs", "[explorer]") {
  const json& problems = data()["learning"]["problems"];
  tg::manual_seed(4);
  const nn::Sequential model{nn::Linear(2, 2), nn::Tanh(), nn::Linear(2, 1)};
  tg::optim::Adam optimizer(model.parameters(), {.lr = 0.01});
  const std::vector<double> losses = tg::lab::train(model, optimizer, tg::lab::exclusive_or(), 101);
  CHECK_THAT(problems["XOR"]["runs"]["tanh"][0]["loss"][10].get<double>(),
             WithinRel(losses.back(), 1e-5));

  for (const char* name : {"XOR", "circle"}) {
    const json& runs = problems[name]["runs"];
    CHECK(runs["none"].back()["loss"].back() > 0.6);
    CHECK(runs["relu"].back()["frames"].back()["accuracy"] > 0.98);
  }

  tg::manual_seed(0);
  const tg::lab::Layers layers = tg::lab::probe_deep_network(
      nn::ReLU(), [](const tg::Tensor& weight) { nn::init::xavier_normal_(weight); });
  const json& shown = data()["depth"]["relu"]["Xavier"];
  CHECK(agrees(shown["gradient"], tensor_of(layers.gradient)));
  CHECK(agrees(shown["dead"], tensor_of(layers.dead)));
}
