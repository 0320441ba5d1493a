// Usage: predict MODEL TABLE. Uses the package's second target, tapegrad::tools.
#include <tapegrad/tools/model/table_model.hpp>

#include <iostream>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const auto predictions = tapegrad::tools::TableModel::load(argv[1]).predict_file(argv[2]);
  for (const auto& prediction : predictions) std::cout << prediction.text << '\n';
  return predictions.empty() ? 1 : 0;
}
