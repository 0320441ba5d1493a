// The engine: the chain rule, run backward over the graph.
//
// 1. Lay the graph out as a tape, on which every node comes before its inputs.
// 2. Walk the tape. When a node's turn comes, all its users have added to its gradient, so its
//    rule can pass that gradient on to its inputs.
// 3. Hand over the gradients that were asked for, and free the graph.
//
// Nothing that a user can see changes before step 3, so a rule that throws leaves all as it was.
// The tape and the search's stack are lists linked through the nodes: neither allocates or
// recurses.
#include <tapegrad/autograd/arithmetic.hpp>
#include <tapegrad/autograd/creation.hpp>
#include <tapegrad/autograd/engine.hpp>
#include <tapegrad/autograd/record.hpp>
#include <tapegrad/autograd/reductions.hpp>
#include <tapegrad/tensor/copy.hpp>
#include <tapegrad/tensor/elementwise.hpp>
#include <tapegrad/tensor/kernels/arithmetic.hpp>

#include <utility>
#include <vector>

namespace tapegrad {
namespace {

// A list of nodes, linked through their marks. It owns nothing: each entry is the handle by which
// some op holds that node as an input.
class List {
 public:
  [[nodiscard]] const Tensor* front() const { return front_; }

  void push(const Tensor& tensor) { tensor.node().mark.next = std::exchange(front_, &tensor); }
  const Tensor& pop() { return *std::exchange(front_, front_->node().mark.next); }

 private:
  const Tensor* front_ = nullptr;
};

// sum += term. One gradient may have been handed to several inputs, as in a + b, so it is
// overwritten only if nothing else holds it.
void accumulate(Tensor& sum, const Tensor& term) {
  if (is_grad_enabled() || !sum.is_exclusive()) {
    sum = sum + term;
  } else {
    const Array& total = sum.array();
    elementwise_into("backward", kernels::arithmetic(total.dtype()).add, total,
                     {total, term.array()});
  }
}

[[gnu::noinline]] void replace_by_copy(Tensor& tensor) { tensor = Tensor(copy_of(tensor.array())); }

// A gradient leaves the engine with memory of its own, and no graph.
void make_independent(Tensor& gradient) {
  if (!gradient.is_exclusive() || gradient.requires_grad()) replace_by_copy(gradient);
}

constinit thread_local int open_tapes = 0;

class Tape {
 public:
  explicit Tape(const char* caller)
      : caller_(caller), id_(static_cast<std::uint8_t>(open_tapes + 1)) {
    if (open_tapes == 255)
      fail(caller, "rules have started 255 backward passes inside one another");
    ++open_tapes;
  }
  Tape(const Tape&) = delete;
  Tape& operator=(const Tape&) = delete;

  // Wipes the marks. Inputs come first in `behind_`, so no entry is freed before it is reached. An
  // inner tape frees nothing, because the outer one may still need it.
  ~Tape() {
    for (List* list : {&ends_, &stack_, &ahead_}) {
      while (list->front() != nullptr) list->pop().node().mark = {};
    }
    while (behind_.front() != nullptr) {
      Node& node = behind_.pop().node();
      if (node.mark.runs && frees_graph_ && id_ == 1) {
        delete std::exchange(node.op, nullptr);
        node.released = true;
      }
      node.mark = {};
    }
    for (auto& [tensor, mark] : earlier_marks_) tensor.node().mark = std::move(mark);
    --open_tapes;
  }

  // Asks for this tensor's gradient. If none is asked for, every leaf's is.
  void want(const Tensor& x) {
    if (x.node().mark.tape == id_) return;
    set_mark_aside(x);
    x.node().mark.wanted = true;
    ++wanted_count_;
  }

  // Step 1, a depth-first search. A node goes on the front of the tape after all its inputs have.
  void lay_out(const Tensor& y) {
    output_ = y;
    find(output_);
    while (const Tensor* top = stack_.front()) {
      Mark& mark = top->node().mark;
      const Op& op = *top->node().op;
      const std::span<const Tensor> inputs = op.inputs();
      const Constants constants{op.constants};
      std::uint32_t i = mark.next_input;
      for (; i < inputs.size(); ++i) {
        const Mark& input = inputs[i].node().mark;
        if (constants.has(i)) {
          if (wanted_count_ > 0) require_unwanted(op, input);
          continue;
        }
        if (find(inputs[i])) break;
        if (input.needs_gradient(id_)) mark.runs = true;
      }
      mark.next_input = i;
      if (i == inputs.size()) ahead_.push(stack_.pop());
    }
  }

  // Step 2.
  void run(Tensor upstream, bool create_graph) {
    const bool detecting_anomalies = modes.detecting_anomalies;
    const ModeGuard recording(&Modes::recording, create_graph);
    const ModeGuard inside_rule(&Modes::inside_recorded_rule, create_graph);
    const ModeGuard quiet(&Modes::detecting_anomalies, false);  // the op is blamed, not its rule
    if (output_.node().mark.tape == id_) output_.node().mark.gradient = std::move(upstream);
    while (ahead_.front() != nullptr) {
      const Tensor& y = ahead_.pop();
      behind_.push(y);
      Mark& mark = y.node().mark;
      if (!mark.runs || !mark.gradient.defined()) continue;
      const Tensor g = mark.wanted ? mark.gradient : std::move(mark.gradient);
      apply_rule(y, g, detecting_anomalies);
    }
  }

  // Step 3 of `backward`. All that can fail is done before any `grad` is replaced.
  void add_to_leaves() const {
    const NoGrad no_grad;
    for_each_gradient([](Node& node) {
      make_independent(node.mark.gradient);
      if (node.grad.defined()) accumulate(node.mark.gradient, node.grad);
    });
    for_each_gradient([](Node& node) { node.grad = std::move(node.mark.gradient); });
  }

  void free_graph_at_end() { frees_graph_ = true; }

 private:
  // Marks a node when the search first meets it. Returns whether its inputs are to be searched.
  [[gnu::always_inline]] bool find(const Tensor& tensor) {
    Node& node = tensor.node();
    Mark& mark = node.mark;
    if (!node.requires_grad || (mark.found && mark.tape == id_)) return false;
    const bool is_leaf = tensor.is_leaf();
    const bool was_asked_for = mark.tape == id_;  // only `want` marks a node before it is found
    if (!was_asked_for) {
      if (wanted_count_ > 0 && is_leaf) return false;
      if (mark.tape != 0) set_mark_aside(tensor);
    }
    const bool wanted = was_asked_for || (wanted_count_ == 0 && (is_leaf || node.retains_grad));
    const bool is_end = is_leaf || (wanted && wanted_count_ == 1);
    (is_end ? ends_ : stack_).push(tensor);
    mark.tape = id_;
    mark.found = true;
    mark.wanted = wanted;
    if (is_end) return false;
    if (wanted) keeps_inner_gradients_ = true;
    if (node.released) {
      fail(caller_,
           "an earlier backward has freed this graph; compute the value again, detach() what is "
           "carried over, or give the first call {.retain_graph = true}");
    }
    return true;
  }

  void require_unwanted(const Op& op, const Mark& constant) const {
    if (constant.tape != id_ || !constant.wanted) return;
    fail(caller_, "an input required no gradient yet when ", op.name,
         " used it; call requires_grad_() on it before computing the output");
  }

  // Takes over a node's mark, which may be an outer tape's, until this tape ends.
  [[gnu::noinline]] void set_mark_aside(const Tensor& tensor) {
    std::swap(earlier_marks_.emplace_back(tensor, Mark{}).second, tensor.node().mark);
    tensor.node().mark.tape = id_;
  }

  void apply_rule(const Tensor& y, const Tensor& g, bool detecting_anomalies) const {
    const Op& op = *y.node().op;
    if (op.sum_of_versions(y.node()) != op.recorded_versions) {
      fail(caller_, "a value that ", op.name,
           " saved has since been written to, in place or by an optimiser step; call ", caller_,
           " before the write, or write to a clone()");
    }
    Backward pass{.x = op.inputs(), .y = y, .g = g, .constants = {op.constants}};
    op.backward(pass);
    if (!detecting_anomalies) return;
    for (std::size_t i = 0; i < pass.x.size(); ++i) {
      const Tensor& gradient = pass.x[i].node().mark.gradient;
      if (pass.needs(i) && gradient.defined()) check_finite(op.name, "gradient", gradient, pass.x);
    }
  }

  template <class Work>
  void for_each_gradient(const Work& work) const {
    const auto visit = [&](const List& list) {
      for (const Tensor* at = list.front(); at != nullptr; at = at->node().mark.next) {
        Node& node = at->node();
        if (node.mark.wanted && node.mark.gradient.defined()) work(node);
      }
    };
    visit(ends_);
    if (keeps_inner_gradients_) visit(behind_);
  }

  const char* caller_;
  std::uint8_t id_;
  int64_t wanted_count_ = 0;
  bool frees_graph_ = false;
  bool keeps_inner_gradients_ = false;
  Tensor output_;
  List ends_;    // where the search stopped, mostly leaves: they only collect gradients
  List stack_;   // the search's path from the output
  List ahead_;   // the tape: nodes that wait for their turn
  List behind_;  // nodes that have had it
  std::vector<std::pair<Tensor, Mark>> earlier_marks_;
};

Tensor starting_gradient(const char* caller, const Tensor& y, const Tensor& upstream) {
  if (!y.requires_grad()) {
    fail(caller,
         "this tensor was not recorded; call requires_grad_() on an input before computing it, and "
         "compute it outside NoGrad");
  }
  if (!upstream.defined()) {
    if (y.numel() == 1) {
      Tensor one(caller, y.shape(), y.dtype());
      with_type(y.dtype(), [&]<class T>() { *one.array().mutable_data<T>() = 1; });
      return one;
    }
    fail(caller, "the output is ", y.shape(),
         ", not one number; sum it, or give an upstream gradient of that shape");
  }
  require_same_dtype(caller, y.dtype(), upstream.dtype());
  if (upstream.shape() != y.shape()) {
    fail(caller, "the output is ", y.shape(), " but the upstream gradient is ", upstream.shape(),
         "; give it the output's shape");
  }
  return upstream;
}

// Ties a gradient to x, so that it can be differentiated even where it is constant in x.
Tensor tied_to(const Tensor& x, const Tensor& gradient) {
  const EnableGrad recording;
  return record("grad", Array(gradient.array()), {gradient, x}, Saves::nothing, [](Backward& pass) {
    if (pass.needs(0)) pass.give(0, pass.g);
    if (pass.needs(1)) pass.give(1, zeros_like(pass.x[1]));
  });
}

}  // namespace

[[gnu::flatten]] void Backward::add_to(const Tensor& input, Tensor gradient) {
  if (gradient.shape() != input.shape()) gradient = sum_to(gradient, input.shape());
  require_same_dtype("backward", input.dtype(), gradient.dtype());
  Tensor& sum = input.node().mark.gradient;
  if (!sum.defined() || !sum.is_exclusive()) std::swap(sum, gradient);
  if (gradient.defined()) accumulate(sum, gradient);
}

void Tensor::backward() const { backward(BackwardOptions{}); }

void Tensor::backward(const Tensor& upstream) const { backward({.upstream = upstream}); }

void Tensor::backward(const BackwardOptions& options) const {
  Tensor upstream = starting_gradient("backward", *this, options.upstream);
  Tape tape("backward");
  tape.lay_out(*this);
  tape.run(std::move(upstream), false);
  tape.add_to_leaves();
  if (!options.retain_graph) tape.free_graph_at_end();
}

Tensors grad(const Tensor& y, const Tensors& xs, const GradOptions& options) {
  Tensor upstream = starting_gradient("grad", y, options.upstream);
  if (xs.empty()) return {};
  Tape tape("grad");
  for (const Tensor& x : xs) {
    if (!x.requires_grad()) {
      fail("grad", "input ", &x - xs.data(),
           " requires no gradient; call requires_grad_() on it before computing the output");
    }
    tape.want(x);
  }
  tape.lay_out(y);
  tape.run(std::move(upstream), options.create_graph);

  Tensors gradients;
  gradients.reserve(xs.size());
  for (const Tensor& x : xs) {
    Tensor& gradient = x.node().mark.gradient;
    if (!gradient.defined()) gradient = zeros_like(x);
    if (!options.create_graph) make_independent(gradient);
    gradients.push_back(options.create_graph ? tied_to(x, gradient) : gradient);
  }
  if (!options.retain_graph && !options.create_graph) tape.free_graph_at_end();
  return gradients;
}

}  // namespace tapegrad
