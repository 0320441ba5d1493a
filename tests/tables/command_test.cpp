// The `tapegrad` command, from end to end.
#include <tapegrad/tools/model/table_model.hpp>
#include <tapegrad/version.hpp>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include <sys/wait.h>

#include "files.hpp"
#include "support/catch.hpp"
#include "support/source_dir.hpp"

namespace {

const std::string flats = "'" TAPEGRAD_SOURCE_DIR "/examples/data/flats.csv'";
const std::string new_flats = TAPEGRAD_SOURCE_DIR "/examples/data/new_flats.csv";
const std::string train_flats = "train " + flats + " --target rent --out model ";

struct Run {
  int status;
  std::string out;
  std::string errors;
};

void write(const Scratch& scratch, const std::string& name, const std::string& text) {
  std::ofstream(scratch.path(name)) << text;
}

/// Runs the command in `scratch`. `pipe` is put before it.
Run run(const Scratch& scratch, const std::string& arguments, const std::string& pipe = "") {
  const std::string line = "cd '" + scratch.path("") + "' && " + pipe +
                           "'" TAPEGRAD_COMMAND "' >out 2>errors " + arguments;
  const int status = std::system(line.c_str());
  REQUIRE(WIFEXITED(status));
  return {WEXITSTATUS(status), scratch.contents("out"), scratch.contents("errors")};
}

}  // namespace

TEST_CASE("train and predict work with no other flag") {
  const Scratch scratch;
  const Run trained = run(scratch, train_flats);
  REQUIRE(trained.status == 0);
  CHECK_THAT(trained.out, StartsWith("task: regression") &&
                              ContainsSubstring("validation R^2: 0.9") &&
                              ContainsSubstring("constant baseline"));
  CHECK_THAT(trained.errors,
             ContainsSubstring("'id': left out") && ContainsSubstring("'listed': left out") &&
                 ContainsSubstring("'built': filled") && !ContainsSubstring("\x1b"));

  std::string expected = "prediction\n";
  const auto model = tapegrad::tools::TableModel::load(scratch.path("model"));
  for (const auto& prediction : model.predict_file(new_flats)) expected += prediction.text + '\n';
  CHECK(run(scratch, "predict model '" + new_flats + "'").out == expected);
  CHECK(run(scratch, "predict model -", "cat '" + new_flats + "' | ").out == expected);
  CHECK_THAT(run(scratch, "predict model '" + new_flats + "' --keep ID").out,
             StartsWith("id,prediction\nF1401,"));
}

TEST_CASE("flags shape the model, and a seed fixes its bytes") {
  const Scratch scratch;
  const std::string flags = train_flats +
                            "--hidden 5,4 --activation PReLU --optimizer sgd --lr 0.01 --batch 50 "
                            "--epochs 3 --ignore floor,lift --plot loss.svg --seed ";
  CHECK_THAT(run(scratch, flags + "1").out,
             ContainsSubstring(" of 3\n") && !ContainsSubstring("lift"));
  const tapegrad::StateDict state = tapegrad::load(scratch.path("model"));
  CHECK(state.tensors.at("2.weight").shape() == tapegrad::Shape{4, 5});
  CHECK(state.tensors.at("1.weight").numel() == 1);
  CHECK_THAT(scratch.contents("loss.svg"), ContainsSubstring("<svg"));

  const std::string first = scratch.contents("model");
  run(scratch, flags + "1");
  CHECK(scratch.contents("model") == first);
  run(scratch, flags + "2");
  CHECK(scratch.contents("model") != first);
}

TEST_CASE("classes come with probabilities, and never as formulas") {
  const Scratch scratch;
  const std::vector<std::string> rows{"a,=1+1", "b,-1", "c,\"x,y\""};
  write(scratch, "data.csv", lines("x,y", 60, [&](int i) { return rows[i % 3]; }));
  CHECK_THAT(run(scratch, "train data.csv --target y --out model").out,
             StartsWith("task: classification"));
  CHECK_THAT(run(scratch, "predict model data.csv").out,
             StartsWith("prediction,probability_-1,probability_=1+1,\"probability_x,y\"\n'=1+1,") &&
                 ContainsSubstring("\n-1,") && ContainsSubstring("\n\"x,y\","));
}

TEST_CASE("a run that fails says why, and overwrites nothing") {
  const Scratch scratch;
  write(scratch, "model", "precious");
  write(scratch, "data.csv", "x,y\n1,2\n2,4.5\n");
  const std::vector<std::pair<std::string, std::string>> failures{
      {train_flats + "--optimizer sgd --lr 100", "diverged"},
      {train_flats + "--lr -1", "must be above 0"},
      {train_flats + "--batch 0", "--batch"},
      {train_flats + "--plot ./model", "would overwrite"},
      {"train absent.csv --target y --out model", "absent.csv: cannot open"},
      {"train . --target y --out model", "cannot read"},
      {"train data.csv --target y --out ./data.csv", "would overwrite"},
      {"train data.csv --target y --out absent/model", "folder does not exist"},
      {"train data.csv --out model", "--target"},
      {"predict model data.csv", "model"},
      {"", "Usage"}};
  for (const auto& [arguments, reason] : failures) {
    CAPTURE(arguments);
    const Run failed = run(scratch, arguments);
    CHECK(failed.status != 0);
    CHECK_THAT(failed.errors, ContainsSubstring(reason));
    CHECK(scratch.contents("model") == "precious");
    CHECK(scratch.contents("data.csv") == "x,y\n1,2\n2,4.5\n");
  }
}

TEST_CASE("predict prints nothing from a faulty table, and reports a full disk") {
  const Scratch scratch;
  const std::string good =
      lines("x,y", 1000, [](int i) { return std::to_string(i % 90) + ".5," + std::to_string(i); });
  write(scratch, "good.csv", good);
  write(scratch, "bad.csv", good + "oops,1\n");
  REQUIRE(run(scratch, "train good.csv --target y --out model --epochs 1").status == 0);
  const Run failed = run(scratch, "predict model bad.csv");
  CHECK(failed.out.empty());
  CHECK_THAT(failed.errors, ContainsSubstring("line 1002, column 1"));
  if (std::filesystem::exists("/dev/full"))
    CHECK(run(scratch, "predict model good.csv >/dev/full").status == 1);
}

TEST_CASE("--version prints the version") {
  CHECK(run(Scratch(), "--version").out == "tapegrad " TAPEGRAD_VERSION "\n");
}

TEST_CASE("no table is overwritten, be it standard input or another file") {
  const Scratch scratch;
  const std::string table = "a,y\n1,1.5\n2,2.5\n";
  write(scratch, "data", table);
  write(scratch, "new.CSV", table);
  CHECK(run(scratch, "train - --target y --out data <data").status == 1);
  CHECK(run(scratch, "train data --target y --out new.CSV").status == 1);
  CHECK(scratch.contents("data") == table);
  CHECK(scratch.contents("new.CSV") == table);
  CHECK(run(scratch, "train - --target y --out model", "cat data | ").status == 0);
}
