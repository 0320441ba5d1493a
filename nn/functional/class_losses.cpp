// The losses of a choice among classes: nll_loss and cross_entropy.
#include <tapegrad/autograd/record.hpp>
#include <tapegrad/autograd/reductions.hpp>
#include <tapegrad/nn/functional.hpp>
#include <tapegrad/nn/functional/lines.hpp>
#include <tapegrad/nn/functional/loss_terms.hpp>
#include <tapegrad/tensor/copy.hpp>
#include <tapegrad/tensor/indexing.hpp>

#include <limits>

namespace tapegrad::nn::functional {
namespace {

int class_axis(const char* op, const Tensor& scores) {
  require_floating(op, scores.dtype());
  if (scores.dim() == 0) fail(op, "the prediction is []; give it a score for each class");
  return scores.dim() == 1 ? 0 : 1;
}

void check_labels(const char* op, const Tensor& scores, int axis, const Tensor& labels) {
  const Shape expected = scores.shape().without(axis);
  if (labels.shape() != expected) {
    fail(op, "prediction is ", scores.shape(), " but target is ", labels.shape(),
         "; give int64 labels of shape ", expected);
  }
  require_indices_below(op, "label", labels.array(), scores.shape()[axis]);
}

// The usual case, [rows, classes] against labels, as one op. The gradient is softmax - one-hot.
Tensor cross_entropy_of_rows(const Tensor& logits, const Tensor& labels, Reduction reduction) {
  constexpr const char* op = "cross_entropy";
  const int64_t rows = logits.shape()[0];
  const int64_t classes = logits.shape()[1];
  const double weight = weight_of_term(reduction, rows);
  // A few classes would leave most lanes idle. Transposed, each lane has a row of its own.
  const bool flips = rows >= 32 && 2 * classes <= kernels::line_kernels(logits.dtype()).lanes;
  const AroundAxis lines = flips ? AroundAxis{1, classes, rows} : AroundAxis{rows, classes, 1};
  const KeptTerms kept(op, logits, 1);
  const auto rule = [=](Backward& pass) {
    const Tensor& x = pass.x[0];
    if (is_grad_enabled()) {
      const Tensor g = broadcast_to(pass.g * weight, {rows}).unsqueeze(1);
      return pass.give(0, g * balanced_at(pass.x[1], 1, softmax(x, 1)));
    }
    const Packed g(pass.g.array());
    const Packed chosen(pass.x[1].array());
    const bool is_one_number = pass.g.dim() == 0;
    const auto job = kept.added_to({.shape = lines,
                                    .g = is_one_number ? nullptr : g.data(),
                                    .scale = is_one_number ? weight * pass.g.item() : weight,
                                    .labels = chosen.data<int64_t>()});
    Array gradient = over_lines(op, &kernels::Softmax::cross_entropy_gradient, job,
                                flips ? Shape{classes, rows} : x.shape(), x.dtype());
    pass.give(0, Tensor(flips ? copy_of(gradient.transposed(0, 1)) : std::move(gradient)));
  };
  const Packed scores(flips ? logits.array().transposed(0, 1) : logits.array());
  const Packed chosen(labels.array());
  const auto job =
      kept.added_to({.shape = lines, .x = scores.data(), .labels = chosen.data<int64_t>()});
  Array terms =
      over_lines(op, &kernels::Softmax::cross_entropy, job, labels.shape(), logits.dtype());
  return record(op, reduced(op, std::move(terms), reduction), {logits, labels}, Saves::inputs,
                rule);
}

// -sum(target * log_softmax), where a class that is impossible and has no weight adds nothing.
Tensor cross_entropy_of_probabilities(const Tensor& logits, int axis, const Tensor& target) {
  require_same_dtype("cross_entropy", logits.dtype(), target.dtype());
  require_probabilities("cross_entropy", "target", target, "give labels as int64");
  const Tensor logs = log_softmax(logits, axis);
  const Tensor absent = eq(target, 0) * eq(logs, -std::numeric_limits<double>::infinity());
  return -(target * where(absent, 0, logs)).sum(axis);
}

}  // namespace

Tensor nll_loss(const Tensor& log_probabilities, const Tensor& labels, Reduction reduction) {
  const int axis = class_axis("nll_loss", log_probabilities);
  check_labels("nll_loss", log_probabilities, axis, labels);
  return reduced(-pick(log_probabilities, axis, labels), reduction);
}

Tensor cross_entropy(const Tensor& logits, const Tensor& target, Reduction reduction) {
  const int axis = class_axis("cross_entropy", logits);
  if (target.dtype() != int64 && target.shape() == logits.shape()) {
    return reduced(cross_entropy_of_probabilities(logits, axis, target), reduction);
  }
  check_labels("cross_entropy", logits, axis, target);
  if (logits.dim() == 2) return cross_entropy_of_rows(logits, target, reduction);
  return nll_loss(log_softmax(logits, axis), target, reduction);
}

}  // namespace tapegrad::nn::functional
