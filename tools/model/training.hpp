// Training a table model, with early stopping.
#pragma once

#include <tapegrad/tools/model/dataset.hpp>
#include <tapegrad/tools/model/scores.hpp>
#include <tapegrad/tools/model/table_model.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace tapegrad::tools {

/// How to train. What is left out is chosen to suit the table.
struct TrainOptions {
  Architecture architecture{.hidden = {128, 64}, .activation = "relu"};
  std::string optimizer = "adamw";  ///< adamw, adam, sgd or rmsprop.
  std::optional<double> lr{};
  std::optional<std::size_t> batch{};
  std::size_t epochs = 1000;  ///< The most; training usually stops sooner.
};

/// Where training stands.
struct Progress {
  std::size_t epoch = 0;       ///< From 1.
  double share_of_epoch = 0;   ///< 1 at the epoch's end.
  double share_of_run = 0;     ///< A rough guess, since the run stops when it stops improving.
  double validation_loss = 0;  ///< The best so far; infinite during the first epoch.
};

/// The model with its best weights, and how it got there.
struct Trained {
  TableModel model;
  std::vector<double> training_losses{};    ///< One for each epoch.
  std::vector<double> validation_losses{};  ///< On the training rows, if none were held out.
  std::size_t best_epoch = 0;               ///< From 1.
  std::vector<Score> scores{};              ///< On the same rows as `validation_losses`.
  std::vector<Score> baseline_scores{};     ///< The same for a constant prediction.
  Notes notes{};
};

/// Trains a new model on `data`. Throws if the run diverges.
Trained train(const Dataset& data, const TrainOptions& options = {},
              const std::function<void(const Progress&)>& report = {});

}  // namespace tapegrad::tools
