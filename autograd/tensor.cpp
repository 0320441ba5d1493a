// Reading a tensor, its gradient settings, and the end of its node.
#include <tapegrad/autograd/record.hpp>
#include <tapegrad/autograd/tensor.hpp>
#include <tapegrad/tensor/copy.hpp>

#include <ostream>
#include <utility>

namespace tapegrad {
namespace {

// A plain number has no graph, so a rule that computes with one would lose the next derivative.
void require_readable(const char* op, const Tensor& tensor) {
  if (modes.inside_recorded_rule && tensor.requires_grad()) {
    fail(op,
         "a backward rule read numbers out of a tensor under create_graph, which would make the "
         "next derivative zero; compute with tensor ops, or detach() first if that is meant");
  }
}

double element(const Array& array, int64_t offset) {
  return with_type(array.dtype(),
                   [&]<class T>() { return static_cast<double>(array.data<T>()[offset]); });
}

constinit thread_local Node* waiting_to_be_destroyed = nullptr;
constinit thread_local bool destroying = false;

}  // namespace

Tensor::Tensor(const char* op, const Shape& shape, DType dtype)
    : node_(new Node(op, shape, dtype)) {}

// Deleting an op may end its inputs too. They wait in a list, so that a long chain cannot recurse.
void Node::destroy(Node* node) {
  if (node->op == nullptr) {
    delete node;
    return;
  }
  node->next_to_destroy = std::exchange(waiting_to_be_destroyed, node);
  if (std::exchange(destroying, true)) return;
  while (Node* next = waiting_to_be_destroyed) {
    waiting_to_be_destroyed = next->next_to_destroy;
    delete next->op;
    delete next;
  }
  destroying = false;
}

void Tensor::reject_undefined() {
  fail("Tensor",
       "this tensor is undefined: it was never assigned, or it is a grad() that no backward has "
       "filled since zero_grad; test it with defined(), and call retain_grad() before backward to "
       "keep the gradient of a tensor that an op made");
}

double Tensor::item() const {
  if (numel() != 1) fail("item", "needs one element but the shape is ", shape(), "; use at({...})");
  require_readable("item", *this);
  return element(array(), 0);
}

double Tensor::at(const Shape& position) const {
  require_readable("at", *this);
  if (position.rank() != dim()) {
    fail("at", "position ", position, " does not fit shape ", shape(), "; give one index a dim");
  }
  const Shape strides = array().strides();
  int64_t offset = 0;
  for (int axis = 0; axis < dim(); ++axis) {
    const int64_t index = position[axis];
    const int64_t size = shape()[axis];
    if (index < -size || index >= size) {
      fail("at", "position ", position, " is out of range for shape ", shape(), "; count from 0");
    }
    offset += (index < 0 ? index + size : index) * strides[axis];
  }
  return element(array(), offset);
}

Array Tensor::elements_as(DType wanted) const {
  require_readable("to_vector", *this);
  return wanted == dtype() ? array().reshaped(shape()) : converted(array(), wanted);
}

const void* Tensor::elements_in_place(DType wanted) const {
  require_readable("span", *this);
  if (wanted != dtype()) {
    fail("span", "asked for ", wanted, " but the tensor is ", dtype(), "; to_vector converts");
  }
  if (!array().is_contiguous()) fail("span", "this view is not contiguous; clone() it first");
  return array().data();
}

Tensor Tensor::requires_grad_(Flag wanted) const {
  if (wanted) require_floating("requires_grad_", dtype());
  if (!wanted && !is_leaf())
    fail("requires_grad_", "only a leaf can be switched off; use detach()");
  node().requires_grad = static_cast<bool>(wanted);
  return *this;
}

void Tensor::retain_grad() const {
  if (!requires_grad()) {
    fail("retain_grad", "this tensor was not recorded; call requires_grad_() on an input first");
  }
  node().retains_grad = true;
}

void Tensor::set_grad(Tensor gradient) const {
  if (gradient.defined()) {
    require_same_dtype("set_grad", dtype(), gradient.dtype());
    if (gradient.shape() != shape()) {
      fail("set_grad", "the tensor is ", shape(), " but the gradient is ", gradient.shape(),
           "; give it the tensor's shape");
    }
    if (gradient.requires_grad() || gradient.is_same(*this)) gradient = gradient.detach();
  }
  node().grad = std::move(gradient);
}

Tensor Tensor::detach() const { return Tensor(Array(array())); }

void Tensor::set_data(const Tensor& source) const {
  if (!is_leaf()) fail("set_data", "an op made this tensor; only a leaf's data can be replaced");
  if (requires_grad()) require_floating("set_data", source.dtype());
  Node& self = node();
  const bool grad_fits = self.grad.defined() && source.shape() == shape();
  self.grad = grad_fits ? self.grad.to(source.dtype()) : Tensor();
  self.version_offset = self.version() + 1 - source.array().version();
  self.array = source.array();
}

std::ostream& operator<<(std::ostream& out, const Tensor& tensor) {
  if (!tensor.defined()) return out << "(undefined tensor)";
  out << tensor.array() << (tensor.dim() > 1 ? "\n(" : " (") << tensor.dtype() << ' '
      << tensor.shape();
  if (const Op* op = tensor.node().op) return out << ", from " << op->name << ')';
  return out << (tensor.requires_grad() ? ", requires grad)" : ")");
}

}  // namespace tapegrad
