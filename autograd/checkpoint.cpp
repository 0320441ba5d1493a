// A checkpoint's keys are "part.key" for each part, and then its own two, which have no dot.
#include <tapegrad/autograd/checkpoint.hpp>
#include <tapegrad/autograd/creation.hpp>

#include <vector>

namespace tapegrad {

Checkpoint::Checkpoint(std::initializer_list<Part> parts) {
  for (const Part& part : parts) {
    if (part.name.find('.') != std::string::npos ||
        !parts_.emplace(part.name, &part.object.get()).second) {
      fail("Checkpoint", "got the name '", part.name, "'; each part needs its own, with no dot");
    }
  }
}

StateDict Checkpoint::own_state() const {
  const RandomState random = random_state();
  return {{{"epoch", tensor(epoch, int64)},
           {"random_state", tensor({random.seed, random.stream, random.position}, int64)}}};
}

StateDict Checkpoint::state_dict() const {
  StateDict all = own_state();
  for (const auto& [name, object] : parts_) {
    const std::string prefix = name + ".";
    const StateDict state = object->state_dict();
    for (const auto& [key, value] : state.tensors) all.tensors[prefix + key] = value;
    for (const auto& [key, value] : state.metadata) all.metadata[prefix + key] = value;
  }
  return all;
}

Stateful::Commit Checkpoint::prepare_load(const StateDict& state) {
  StateDict own;
  std::map<std::string, StateDict> by_part;
  const auto share_out = [&](auto member) {
    for (const auto& [key, value] : state.*member) {
      const std::size_t dot = key.find('.');
      if (dot != std::string::npos && parts_.contains(key.substr(0, dot))) {
        (by_part[key.substr(0, dot)].*member)[key.substr(dot + 1)] = value;
      } else {
        (own.*member)[key] = value;
      }
    }
  };
  share_out(&StateDict::tensors);
  share_out(&StateDict::metadata);
  check_layout(own, own_state());

  std::vector<Commit> commits;
  for (const auto& [name, object] : parts_) {
    try {
      commits.push_back(object->prepare_load(by_part[name]));
    } catch (const Error& error) {
      fail(name, error.what());
    }
  }
  const auto random = own.tensors["random_state"].to_vector<std::uint64_t>();
  const int64_t saved_epoch = own.tensors["epoch"].to_vector<int64_t>()[0];
  return [this, commits, random, saved_epoch] {
    for (const Commit& commit : commits) commit();
    set_random_state({random[0], random[1], random[2]});
    epoch = saved_epoch;
  };
}

}  // namespace tapegrad
