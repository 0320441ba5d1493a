// What the subcommands do. Results go to standard output; notes and progress to standard error.
#include <tapegrad/tensor/file.hpp>
#include <tapegrad/tensor/random.hpp>
#include <tapegrad/tools/command/commands.hpp>
#include <tapegrad/tools/command/progress_bar.hpp>
#include <tapegrad/tools/explorer/explorer.hpp>
#include <tapegrad/tools/plot/plot.hpp>
#include <tapegrad/tools/table/number.hpp>
#include <tapegrad/tools/table/text.hpp>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <iostream>

#include <sys/stat.h>
#include <unistd.h>

namespace tapegrad::command {
namespace {

using tools::in_quotes;
using tools::printable;

void print(const tools::Notes& notes) {
  for (const std::string& note : notes) std::cerr << "note: " + note + '\n';
}

bool is_standard_input(const std::string& path) {
  struct stat input {};
  struct stat file {};
  return fstat(STDIN_FILENO, &input) == 0 && stat(path.c_str(), &file) == 0 &&
         input.st_dev == file.st_dev && input.st_ino == file.st_ino;
}

/// Finds out before the work, not after it, that `path` cannot be written or must not be.
void check_output(const std::string& path, const std::string& other_file) {
  namespace fs = std::filesystem;
  if (path.empty() || fs::is_directory(path)) fail(in_quotes(path), "give the name of a file");
  if (other_file == "-" && is_standard_input(path)) {
    fail(printable(path), "writing here would overwrite the standard input; choose another name");
  }
  std::error_code absent;
  const fs::path full = fs::weakly_canonical(fs::absolute(path));
  if (fs::equivalent(path, other_file, absent) ||
      full == fs::weakly_canonical(fs::absolute(other_file), absent)) {
    fail(printable(path), "writing here would overwrite ", printable(other_file),
         "; choose another name");
  }
  const std::string ending = tools::folded(printable(full.extension().string()));
  if (fs::exists(full) && (ending == ".csv" || ending == ".tsv" || ending == ".xlsx")) {
    fail(printable(path), "writing here would overwrite a table; choose another name");
  }
  if (!fs::exists(full) && access(full.parent_path().c_str(), W_OK) != 0) {
    fail(printable(path), "its folder does not exist, or cannot be written to");
  }
}

void describe(const tools::Dataset& data) {
  const tools::Target& target = data.target();
  if (target.is_categorical()) {
    std::cout << "task: classification of " << in_quotes(target.name) << " into "
              << target.labels.size() << " classes: " << tools::listed(target.labels) << '\n';
  } else {
    std::cout << "task: regression of " << in_quotes(target.name) << '\n';
  }
  std::vector<std::string> numbers;
  std::vector<std::string> categories;
  for (const tools::Input& input : data.inputs()) {
    (input.is_categorical() ? categories : numbers).push_back(input.name);
  }
  if (!numbers.empty()) std::cout << "numbers: " << tools::listed(numbers) << '\n';
  if (!categories.empty()) std::cout << "categories: " << tools::listed(categories) << '\n';
  std::cout << "rows: " << data.training_rows().size() << " for training, "
            << data.validation_rows().size() << " for validation" << std::endl;
}

plot::Chart loss_curve(const tools::Trained& trained, bool has_validation) {
  plot::Chart chart{.title = "Loss", .x_label = "epoch", .y_label = "loss", .log_y = true};
  chart.line("training", trained.training_losses);
  if (has_validation) chart.line("validation", trained.validation_losses);
  return chart;
}

/// Four digits, but a large amount in full.
std::string spell_score(double value) {
  if (std::abs(value) >= 1e4 && std::abs(value) < 1e15)
    return tools::spell_number(std::round(value));
  return tools::spell_number(value, 4);
}

void print_scores(const tools::Trained& trained, bool has_validation) {
  for (std::size_t i = 0; i < trained.scores.size(); ++i) {
    std::cout << (has_validation ? "validation " : "training ") << trained.scores[i].name << ": "
              << spell_score(trained.scores[i].value)
              << " (constant baseline: " << spell_score(trained.baseline_scores[i].value) << ")\n";
  }
}

}  // namespace

void Train::run() const {
  check_output(out, data);
  if (!plot.empty()) {
    check_output(plot, data);
    check_output(plot, out);
  }
  manual_seed(seed);
  const tools::Dataset dataset(tools::read_table(data, table), validation);
  print(dataset.notes());
  describe(dataset);

  const tools::Trained trained = [&] {
    ProgressBar bar;
    return tools::train(dataset, training, [&](const tools::Progress& now) { bar.show(now); });
  }();
  trained.model.save(out);

  const bool has_validation = !dataset.validation_rows().empty();
  if (stderr_is_terminal()) std::cerr << loss_curve(trained, has_validation) << '\n';
  if (!plot.empty()) write_file(plot, {plot::to_svg({loss_curve(trained, has_validation)})});
  print(trained.notes);
  std::cout << "saved: " << printable(out) << ", with the weights of epoch " << trained.best_epoch
            << " of " << trained.training_losses.size() << '\n';
  print_scores(trained, has_validation);
}

void Predict::run() const {
  print(tools::TableModel::load(model).write_predictions(data, std::cout, read, keep));
}

void Explore::run() const {
  write_file(out, {explorer::page()});
  std::cout << "wrote " << printable(out) << "; open it in a browser\n";
}

}  // namespace tapegrad::command
