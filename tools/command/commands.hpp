// What the subcommands do, once their arguments are parsed.
#pragma once

#include <tapegrad/tools/model/training.hpp>
#include <tapegrad/tools/table/table.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace tapegrad::command {

/// The arguments of `tapegrad train`.
struct Train {
  std::string data{};
  std::string out{};
  std::string plot{};
  std::uint64_t seed = 0;
  double validation = 0.15;
  tools::TableOptions table{};
  tools::TrainOptions training{};

  /// Trains, saves the model, and prints its scores.
  void run() const;
};

/// The arguments of `tapegrad predict`.
struct Predict {
  std::string model{};
  std::string data{};
  std::vector<std::string> keep{};
  tools::ReadOptions read{};

  /// Prints the predictions as CSV.
  void run() const;
};

/// The arguments of `tapegrad explore`.
struct Explore {
  std::string out = "explorer.html";

  /// Writes the explorer's page.
  void run() const;
};

}  // namespace tapegrad::command
