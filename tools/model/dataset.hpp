// A table split into training and validation rows, which it hands out as tensors.
#pragma once

#include <tapegrad/autograd/tensor.hpp>
#include <tapegrad/tools/model/table_model.hpp>
#include <tapegrad/tools/table/table.hpp>

#include <cstddef>
#include <vector>

namespace tapegrad::tools {

/// Rows are encoded one batch at a time, so the table is the only large thing in memory.
class Dataset {
 public:
  /// Holds out a random `validation_share` of the rows (of each class, if there are classes), and
  /// fits the encodings to the rest. A tiny table has no rows to spare, and none are held out.
  Dataset(Table table, double validation_share);

  /// The rows to learn from, in random order.
  const std::vector<std::size_t>& training_rows() const { return training_rows_; }
  /// The rows held out.
  const std::vector<std::size_t>& validation_rows() const { return validation_rows_; }
  /// The encodings of the columns that vary.
  const std::vector<Input>& inputs() const { return inputs_; }
  /// The classes, or the scaling, of the target.
  const Target& target() const { return target_; }
  /// The table's notes, and those on splitting and encoding it.
  const Notes& notes() const { return table_.notes; }

  /// A model of these columns, with random weights.
  TableModel new_model(const Architecture& architecture) const {
    return {inputs_, target_, architecture, table_.missing_words};
  }
  /// The network's inputs for `rows`: [rows, width].
  Tensor x(Rows rows) const;
  /// Their classes as int64 [rows], or their scaled amounts as [rows, 1].
  Tensor y(Rows rows) const;
  /// The output that fits the training rows best without any input: [outputs].
  Tensor constant_output() const;

 private:
  void split(double validation_share);
  void note_rare_classes();
  void fit_inputs();

  Table table_;
  std::vector<std::size_t> training_rows_;
  std::vector<std::size_t> validation_rows_;
  std::vector<Input> inputs_;
  Target target_;
};

}  // namespace tapegrad::tools
