// A trained model of a table: load it, and predict from C++ what the command would.
//
//   const auto model = tg::tools::TableModel::load("model.safetensors");
//   std::cout << model.predict({{"area", 72.5}, {"district", "harbour"}}).text << '\n';
#pragma once

#include <tapegrad/nn/sequential.hpp>
#include <tapegrad/tools/model/input.hpp>
#include <tapegrad/tools/model/target.hpp>
#include <tapegrad/tools/table/categories.hpp>
#include <tapegrad/tools/table/options.hpp>

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace tapegrad::tools {

/// Linear layers, with one activation between each two.
struct Architecture {
  std::vector<std::int64_t> hidden{};
  std::string activation{};
};

/// A cell given from C++: a number, or text. NaN and "" mean that it is missing.
struct Cell {
  template <Arithmetic T>
  Cell(T number) : content(static_cast<double>(number)) {}
  Cell(std::string text) : content(std::move(text)) {}
  Cell(const char* text) : content(text) {}

  std::variant<double, std::string> content;
};

/// One row: cells by the names of their columns.
using Row = std::map<std::string, Cell>;

/// The model's answer for one row.
struct Prediction {
  std::string text{};                   ///< The class, or the amount as the command prints it.
  double value = 0;                     ///< The amount, or the class's place in `labels`.
  std::vector<double> probabilities{};  ///< Of the classes, in the order of `labels`.
};

/// A network with all that it needs to read a table. Many threads may predict with one.
class TableModel {
 public:
  /// A model whose weights are random.
  TableModel(std::vector<Input> inputs, Target target, Architecture architecture,
             std::vector<std::string> missing_words);

  /// Reads a file that `tapegrad train` or `save` wrote.
  [[nodiscard]] static TableModel load(const std::string& path);
  /// Writes a safetensors file, all at once or not at all.
  void save(const std::string& path) const;

  /// The prediction for one row. Columns match by name, and extra ones are ignored.
  [[nodiscard]] Prediction predict(const Row& row, Notes* notes = nullptr) const;

  /// A prediction for each row of a table's file. `notes` learns what was filled or unknown.
  [[nodiscard]] std::vector<Prediction> predict_file(const std::string& path,
                                                     const ReadOptions& options = {},
                                                     Notes* notes = nullptr) const;

  /// The same, written as CSV, after the columns in `keep`. Memory does not grow with the rows, and
  /// nothing is written if the table has a fault.
  Notes write_predictions(const std::string& path, std::ostream& out,
                          const ReadOptions& options = {},
                          const std::vector<std::string>& keep = {}) const;

  /// The columns that it reads, in the order of the network's inputs.
  const std::vector<Input>& inputs() const { return inputs_; }
  /// The column that it predicts.
  const Target& target() const { return target_; }
  /// The hidden widths and the activation.
  const Architecture& architecture() const { return architecture_; }
  /// What meant "no value" in training, besides the usual words. It does in prediction too.
  const std::vector<std::string>& missing_words() const { return missing_words_; }
  /// The layers, which take encoded rows and give what `target().decode` reads.
  const nn::Sequential& network() const { return network_; }

 private:
  friend class Predictor;

  std::vector<Input> inputs_;
  Target target_;
  Architecture architecture_;
  std::vector<std::string> missing_words_;
  nn::Sequential network_;
  std::vector<CategoryIndex> categories_;  // One for each input.
};

}  // namespace tapegrad::tools
