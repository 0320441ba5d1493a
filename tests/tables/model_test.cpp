// Training on tables, the model file, and predicting from C++.
#include <tapegrad/tapegrad.hpp>
#include <tapegrad/tools/model/training.hpp>

#include <cmath>

#include "files.hpp"
#include "support/catch.hpp"
#include "support/source_dir.hpp"

namespace tg = tapegrad;
using namespace tapegrad::tools;
using std::to_string;

namespace {

const std::string version_1 = TAPEGRAD_SOURCE_DIR "/tests/data/table_model_v1.safetensors";

/// Evenly spread over [0, 1), and unrelated between different `k`.
double spread(int i, int k) { return std::fmod((i + 1) * std::sqrt(std::array{2, 3, 5}[k]), 1); }

Dataset data_from(const std::string& text, std::uint64_t seed = 0) {
  tg::manual_seed(seed);
  return {table_from(text), 0.15};
}

/// y is "in" within a circle whose size depends on the colour.
std::string circles() {
  return lines("a,b,colour,y", 600, [](int i) {
    const double a = 2 * spread(i, 0) - 1;
    const double b = 2 * spread(i, 1) - 1;
    const bool inside = a * a + b * b < (i % 2 ? 0.3 : 0.8);
    return to_string(a) + ',' + to_string(1000 * b) + (i % 2 ? ",red," : ",blue,") +
           (inside ? "in" : "out");
  });
}

const Trained& trained_on_circles() {
  static const Trained trained = train(data_from(circles()));
  return trained;
}

}  // namespace

TEST_CASE("the defaults learn classes, stop early and keep the best weights") {
  const Trained& trained = trained_on_circles();
  CHECK(trained.scores.back().value > 0.93);
  CHECK(trained.baseline_scores.back().value < 0.65);
  CHECK(trained.validation_losses.size() < TrainOptions().epochs);
  CHECK(trained.best_epoch < trained.validation_losses.size());
  CHECK(trained.scores.front().value == Approx(std::ranges::min(trained.validation_losses)));
  CHECK(trained.model.predict({{"a", 0.7}, {"b", 0}, {"colour", "blue"}}).text == "in");
  CHECK(trained.model.predict({{"a", 0.7}, {"b", 0}, {"colour", "red"}}).text == "out");
}

TEST_CASE("the defaults learn amounts far from 0, from a heavy-tailed column") {
  const Trained trained = train(data_from(lines("a,y", 500, [](int i) {
    return to_string(std::exp(15 * spread(i, 0))) + ',' +
           to_string(-1e9 + std::sin(6 * spread(i, 0)));
  })));
  CHECK(trained.scores.back().value > 0.98);
  const Prediction prediction = trained.model.predict({{"a", std::exp(3.75)}});
  CHECK_THAT(prediction.value + 1e9, WithinAbs(std::sin(1.5), 0.1));
  CHECK_THAT(std::stod(prediction.text), WithinAbs(prediction.value, 1e-5));
}

TEST_CASE("amounts that span powers of ten are predicted well at both ends") {
  const Scratch scratch;
  const auto row = [](int i) {
    return to_string(spread(i, 0)) + ',' + to_string(std::exp(10 * spread(i, 0)));
  };
  train(data_from(lines("a,y", 500, row))).model.save(scratch.path());
  const TableModel model = TableModel::load(scratch.path());
  for (const double a : {0.3, 0.6, 0.95}) {
    CHECK_THAT(model.predict({{"a", a}}).value, WithinRel(std::exp(10 * a), 0.25));
  }
  CHECK(model.predict({{"a", -3}}).value >= 0);
  CHECK(model.predict({{"a", 3}}).value < 5 * std::exp(10));
}

TEST_CASE("a table too small to split is learned whole, with a note") {
  const Dataset data = data_from("a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n");
  CHECK_THAT(joined(data.notes()), ContainsSubstring("too small to hold out"));
  CHECK(data.x(data.validation_rows()).shape() == tg::Shape{0, 2});
  CHECK(train(data).scores.back().value == 1);
}

TEST_CASE("each class is held out in proportion, even from sorted rows") {
  const auto row = [](int i) {
    return to_string(spread(i, 0)) + (i < 380 ? ",a" : i < 400 ? ",b" : ",c");
  };
  const Dataset data = data_from(lines("x,y", 401, row));
  const tg::Tensor held_out = data.y(data.validation_rows());
  CHECK(held_out.numel() == 60);
  CHECK(held_out.sum().item() == 3);
  CHECK_THAT(joined(data.notes()), ContainsSubstring("too few rows") && ContainsSubstring("'c'"));
}

TEST_CASE("scaling is fitted to the training rows only") {
  const auto row = [](int i) { return to_string(spread(i, 0)) + ",7," + to_string(spread(i, 1)); };
  const Dataset data = data_from(lines("x,same,y", 100, row));
  for (const tg::Tensor& values : {data.x(data.training_rows()), data.y(data.training_rows())}) {
    CHECK_THAT(values.mean().item(), WithinAbs(0, 1e-6));
    CHECK_THAT((values * values).mean().item(), WithinAbs(1, 1e-6));
  }
  CHECK_THAT(joined(data.notes()), ContainsSubstring("'same': left out"));
}

TEST_CASE("a missing cell is filled, counted, and can itself be learned from") {
  const auto row = [](int i) { return i % 4 ? to_string(spread(i, 0)) + ",has" : ",lacks"; };
  const Dataset data = data_from(lines("x,y", 200, row));
  CHECK_THAT(joined(data.notes()), ContainsSubstring("'x': filled 50 missing cells"));
  const TableModel model = train(data).model;
  CHECK(model.predict({{"x", ""}}).text == "lacks");
  CHECK(model.predict({{"x", 0.5}}).text == "has");
}

TEST_CASE("a model remembers the words that meant a missing cell") {
  const Scratch scratch;
  const Table table = table_from("x,y\n1,a\n-999,b\n2,a\n", {.read = {.missing = {"-999"}}});
  Dataset(table, 0).new_model({{4}, "relu"}).save(scratch.path("model"));
  const TableModel model = TableModel::load(scratch.path("model"));
  const std::vector<double> expected = model.predict({{"x", ""}}).probabilities;
  CHECK(model.predict({{"x", -999}}).probabilities == expected);
  CHECK(model.predict_file(scratch.holding("x\n-999\n")).at(0).probabilities == expected);
  CHECK(model.predict({{"x", -998}}).probabilities != expected);
}

TEST_CASE("training refuses what it cannot do") {
  CHECK_THROWS_WITH(data_from("x,y\n1,a\n2,a\n"), ContainsSubstring("nothing to learn"));
  CHECK_THROWS_WITH(data_from("id,y\n1,a\n2,b\n"),
                    ContainsSubstring("no column is left") && ContainsSubstring("'id'"));
  const Dataset data = data_from(circles());
  for (const char* optimizer : {"sgd", "adam", "adamw", "rmsprop"}) {
    CHECK_THROWS_WITH(train(data, {.optimizer = optimizer, .lr = 1e3}),
                      ContainsSubstring("diverged"));
  }
  CHECK_THROWS_WITH(train(data, {.architecture = {{8}, "softmax"}}),
                    ContainsSubstring("'softmax' is not one of"));
  CHECK_THROWS_WITH(train(data, {.architecture = {{0}, "relu"}}),
                    ContainsSubstring("hidden width"));
  CHECK_THROWS_WITH(train(data, {.optimizer = "newton"}), ContainsSubstring("'newton'"));
}

TEST_CASE("a saved model predicts the same from a row and from a file") {
  const Scratch scratch;
  const TableModel& original = trained_on_circles().model;
  original.save(scratch.path("model"));
  const tg::RandomState random = tg::random_state();
  const TableModel model = TableModel::load(scratch.path("model"));
  CHECK(tg::random_state() == random);

  const Prediction expected = original.predict({{"a", 0.5}, {"b", 250}, {"colour", "red"}});
  CHECK(model.predict({{"A", "0.5"}, {"b ", 250}, {"Colour", "RED"}, {"c", 1}}).probabilities ==
        expected.probabilities);
  const std::string file = scratch.holding("Title\nColour;extra;B;a\nred;x;250;0,5\n");
  CHECK(model.predict_file(file).at(0).probabilities == expected.probabilities);
  CHECK(expected.probabilities[0] + expected.probabilities[1] == Approx(1));
}

TEST_CASE("prediction says what it filled, and refuses what it cannot read") {
  const Scratch scratch;
  const TableModel& model = trained_on_circles().model;
  const auto predict = [&](const std::string& text, Notes* notes = nullptr) {
    return model.predict_file(scratch.holding(text), {}, notes);
  };
  Notes notes;
  CHECK(predict("a,b,colour\n0,NA,red\n0,0,pink\n1e90,0,red\n", &notes).size() == 3);
  CHECK_THAT(joined(notes), ContainsSubstring("'b': filled 1 missing cell") &&
                                ContainsSubstring("'pink' on line 3") &&
                                ContainsSubstring("'1e90' on line 4"));
  CHECK(predict("a,b,colour\n").empty());
  CHECK_THROWS_WITH(predict("a,colour\n0,red\n"), ContainsSubstring("no column is named 'b'"));
  CHECK_THROWS_WITH(predict("a,b,colour\n0,5%,red\n"), ContainsSubstring("line 2, column 2"));
  CHECK_THROWS_WITH(model.predict({{"a", 0}, {"colour", "red"}}), ContainsSubstring("'b'"));
  CHECK_THROWS_WITH(model.predict({{"a", 0}, {"b", "1,234"}, {"colour", "red"}}),
                    ContainsSubstring("as a number"));
}

TEST_CASE("a model file of version 1 still gives its predictions") {
  // The expected values come from PyTorch, with the encoding that docs/command.md describes.
  const TableModel model = TableModel::load(version_1);
  const Prediction known = model.predict({{"size", 1.25}, {"income", 52'000}, {"colour", "red"}});
  const Prediction unknown = model.predict({{"size", ""}, {"income", 1e12}, {"colour", "pink"}});
  CHECK(known.text == "high");
  CHECK_THAT(known.probabilities[0], WithinRel(0.730756, 1e-5));
  CHECK_THAT(unknown.probabilities[2], WithinRel(0.00103863, 1e-4));
}

TEST_CASE("a foreign or tampered model file gives a clear error") {
  const Scratch scratch;
  tg::StateDict state = tg::load(version_1);
  const auto edit = [&](const char* key, const char* from, const char* to) {
    REQUIRE_THAT(state.metadata.at(key), ContainsSubstring(from));
    state.metadata[key] = replaced(state.metadata[key], from, to);
  };
  std::string expected = "the model file is damaged";
  SECTION("plain weights") {
    state.metadata.clear();
    expected = "`tapegrad train` did not write it";
  }
  SECTION("a later version") {
    edit("tapegrad_model", "1", "2");
    expected = "version '2'";
  }
  SECTION("no target") { state.metadata.erase("target"); }
  SECTION("broken JSON") { edit("inputs", "]", ""); }
  SECTION("a wrong type") { state.metadata["inputs"] = "[1]"; }
  SECTION("a negative scale") { edit("inputs", "\"scale\":", "\"scale\":-"); }
  SECTION("a label with no share") { edit("inputs", "\"red\"", "\"red\",\"tan\""); }
  SECTION("one more class") { edit("target", "[", "[\"x\","); }
  SECTION("an absurd width") { edit("architecture", "[", "[99999999999"); }
  SECTION("an unknown activation") { edit("architecture", "prelu", "magic"); }
  SECTION("a missing layer") { state.tensors.erase("0.bias"); }
  SECTION("a weight that is NaN") { state.tensors.at("0.bias").fill_(std::nan("")); }
  tg::save(state, scratch.path("model"));
  CHECK_THROWS_WITH(TableModel::load(scratch.path("model")), ContainsSubstring(expected));
}
