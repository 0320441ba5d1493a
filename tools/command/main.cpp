// The `tapegrad` command: its arguments.
#include <tapegrad/tools/command/commands.hpp>
#include <tapegrad/tools/table/text.hpp>
#include <tapegrad/version.hpp>

#include <iostream>
#include <limits>

#include <CLI/CLI.hpp>

namespace {

namespace command = tapegrad::command;
namespace tools = tapegrad::tools;

void add_read_options(CLI::App& app, tools::ReadOptions& read) {
  const std::string group = "Reading the table";
  app.add_option("--encoding", read.encoding, "If not UTF-8: windows-1252, utf-16, shift_jis, ...")
      ->group(group);
  const auto set_decimal = [&](const std::string& name) {
    read.decimal = name == "point" ? '.' : ',';
  };
  app.add_option_function<std::string>("--decimal", set_decimal,
                                       "The decimal mark, where 1,234 leaves doubt")
      ->check(CLI::IsMember({"point", "comma"}))
      ->group(group);
  app.add_option("--missing", read.missing,
                 "More cells that mean 'no value', such as unknown or -999")
      ->group(group);
}

void add_column_options(CLI::App& app, tools::TableOptions& table) {
  const auto set_task = [&](const std::string& name) {
    table.task = name == "regression" ? tools::Task::regression : tools::Task::classification;
  };
  app.add_option_function<std::string>("--task", set_task, "By default, the target's cells decide")
      ->check(CLI::IsMember({"classification", "regression"}))
      ->group("Columns");
  const auto add_list = [&](const char* flag, std::vector<std::string>& list, const char* help) {
    app.add_option(flag, list, help)->type_name("A,B")->group("Columns");
  };
  add_list("--ignore", table.ignore, "Columns to leave out");
  add_list("--categorical", table.categorical, "Columns to read as categories");
  add_list("--numeric", table.numeric, "Columns to read as amounts");
}

void add_training_options(CLI::App& app, command::Train& train) {
  const auto add = [&](const char* flag, auto& value, const char* help) {
    return app.add_option(flag, value, help)->group("Training");
  };
  const CLI::Range count(1, std::numeric_limits<int>::max(), "POSITIVE");
  tools::TrainOptions& options = train.training;
  add("--hidden", options.architecture.hidden, "The hidden layers' widths")
      ->delimiter(',')
      ->capture_default_str();
  add("--activation", options.architecture.activation, "relu, gelu, tanh, prelu, ...")
      ->transform(tools::folded)
      ->capture_default_str();
  add("--optimizer,--optimiser", options.optimizer, "adamw, adam, sgd or rmsprop")
      ->transform(tools::folded)
      ->capture_default_str();
  add("--lr,--rate", options.lr, "The first learning rate; by default it suits the optimiser");
  add("--batch,--batch-size", options.batch, "Rows in a step; by default it suits the table")
      ->check(count);
  add("--epochs", options.epochs, "The most epochs; training stops early")
      ->check(count)
      ->capture_default_str();
  add("--validation", train.validation, "The share of rows to hold out")->capture_default_str();
  add("--seed", train.seed, "Fixes the split, the first weights and the batches")
      ->capture_default_str();
  add("--plot", train.plot, "Also write the loss curve to this SVG file");
}

int run(int argc, char** argv) {
  CLI::App app("Trains small neural networks on tables.", "tapegrad");
  app.set_version_flag("--version", "tapegrad " TAPEGRAD_VERSION);
  app.require_subcommand(0, 1);
  const char* table_help = "A table with a header, or - for standard input";

  command::Train train;
  CLI::App& train_app = *app.add_subcommand("train", "Train a model on a table");
  train_app.add_option("data", train.data, table_help)->required();
  train_app.add_option("--target", train.table.target, "The column to predict")->required();
  train_app.add_option("--out", train.out, "The model file to write (safetensors)")->required();
  add_column_options(train_app, train.table);
  add_training_options(train_app, train);
  add_read_options(train_app, train.table.read);
  train_app.callback([&] { train.run(); });

  command::Predict predict;
  CLI::App& predict_app = *app.add_subcommand("predict", "Print a model's predictions as CSV");
  predict_app.add_option("model", predict.model, "A file that train wrote")->required();
  predict_app.add_option("data", predict.data, table_help)->required();
  predict_app.add_option("--keep", predict.keep, "Columns to copy to the output")->type_name("A,B");
  add_read_options(predict_app, predict.read);
  predict_app.callback([&] { predict.run(); });

  command::Explore explore;
  CLI::App& explore_app =
      *app.add_subcommand("explore", "Write the activation explorer, one web page");
  explore_app.add_option("--out", explore.out, "The page to write")->capture_default_str();
  explore_app.callback([&] { explore.run(); });

  constexpr int bad_usage = 2;
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : bad_usage;
  }
  if (app.get_subcommands().empty()) {
    std::cerr << app.help();
    return bad_usage;
  }
  if (!std::cout.flush()) tapegrad::fail("standard output", "cannot write the results");
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const std::bad_alloc&) {
    std::cerr << "tapegrad: out of memory\n";
  } catch (const std::exception& error) {
    std::cerr << "tapegrad: " << error.what() << '\n';
  }
  return 1;
}
