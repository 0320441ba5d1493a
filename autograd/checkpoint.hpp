// A whole training run in one file, so that stopping and resuming changes no bit of the result.
#pragma once

#include <tapegrad/autograd/state.hpp>

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <string>

namespace tapegrad {

/// Names the parts of a run for `save` and `load`, and adds the random state. They must outlive it.
///   tg::Checkpoint run{{"model", model}, {"optimizer", optimizer}, {"schedule", schedule}};
class Checkpoint : public Stateful {
 public:
  /// One part, and the prefix of its keys in the file.
  struct Part {
    std::string name;
    std::reference_wrapper<Stateful> object;
  };

  Checkpoint(std::initializer_list<Part> parts);

  /// A counter for your own loop, saved and loaded with the rest.
  std::int64_t epoch = 0;

  [[nodiscard]] StateDict state_dict() const override;
  [[nodiscard]] Commit prepare_load(const StateDict& state) override;

 private:
  [[nodiscard]] StateDict own_state() const;

  std::map<std::string, Stateful*> parts_;
};

}  // namespace tapegrad
