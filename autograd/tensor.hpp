// Tensor, the one type that users compute with, and the node of the graph that it points at.
#pragma once

#include <tapegrad/tensor/array.hpp>

#include <cstdint>
#include <iosfwd>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace tapegrad {

struct Node;
struct Op;
struct BackwardOptions;

/// A handle to N-dimensional data and to how it was computed. A copy names the same data.
class Tensor {
 public:
  /// An undefined tensor. Using it throws.
  Tensor() = default;
  explicit Tensor(Array&& array);
  Tensor(const Tensor&) = default;
  Tensor(Tensor&&) noexcept = default;
  // Only a named handle can be assigned: `x.slice(0, 0, 1) = y` would write nothing.
  Tensor& operator=(const Tensor&) & = default;
  Tensor& operator=(Tensor&&) & noexcept = default;
  ~Tensor() = default;

  /// False for a default-constructed tensor, and for a gradient that has not been computed.
  [[nodiscard]] bool defined() const { return static_cast<bool>(node_); }
  /// Whether both handles name the same tensor.
  [[nodiscard]] bool is_same(const Tensor& other) const { return node_.get() == other.node_.get(); }
  /// The size of each dim.
  [[nodiscard]] const Shape& shape() const& { return array().shape(); }
  [[nodiscard]] Shape shape() const&& { return array().shape(); }
  /// The number of dims.
  [[nodiscard]] int dim() const { return array().rank(); }
  /// The size of one dim.
  [[nodiscard]] int64_t size(Integer dim) const { return shape()[shape().axis("size", dim)]; }
  /// The number of elements.
  [[nodiscard]] int64_t numel() const { return array().numel(); }
  /// The type of the elements.
  [[nodiscard]] DType dtype() const { return array().dtype(); }

  /// The only element.
  [[nodiscard]] double item() const;
  /// The element at a position, such as `{i, j}`.
  [[nodiscard]] double at(const Shape& position) const;
  /// The elements in row-major order, converted to T. An integer that T cannot hold throws.
  template <Arithmetic T = double>
  [[nodiscard]] std::vector<T> to_vector() const;
  /// The elements of a contiguous tensor of type T, with no copy.
  template <class T>
  [[nodiscard]] std::span<const T> span() const;

  /// The sum of all elements, or along one dim.
  [[nodiscard]] Tensor sum() const;
  [[nodiscard]] Tensor sum(Integer dim, Flag keepdim = false) const;
  /// The mean of all elements, or along one dim.
  [[nodiscard]] Tensor mean() const;
  [[nodiscard]] Tensor mean(Integer dim, Flag keepdim = false) const;
  /// The largest element, or the largest along one dim. Ties share the gradient evenly.
  [[nodiscard]] Tensor max() const;
  [[nodiscard]] Tensor max(Integer dim, Flag keepdim = false) const;
  /// The smallest element, or the smallest along one dim. Ties share the gradient evenly.
  [[nodiscard]] Tensor min() const;
  [[nodiscard]] Tensor min(Integer dim, Flag keepdim = false) const;
  /// The int64 index of the first largest element along a dim.
  [[nodiscard]] Tensor argmax(Integer dim, Flag keepdim = false) const;

  /// The same elements in another shape, where one size may be -1. A view of contiguous data.
  [[nodiscard]] Tensor reshape(const Shape& shape) const;
  /// A view with a new dim of size 1 at `dim`.
  [[nodiscard]] Tensor unsqueeze(Integer dim) const;
  /// A view without `dim`, which must have size 1.
  [[nodiscard]] Tensor squeeze(Integer dim) const;
  /// A view with two dims swapped.
  [[nodiscard]] Tensor transpose(Integer a, Integer b) const;
  /// A view of [start, end) along a dim. Negative bounds count from the end; `end` may overshoot.
  [[nodiscard]] Tensor slice(Integer dim, Integer start, Integer end) const;
  /// The entries along a dim at the given int64 indices.
  [[nodiscard]] Tensor index_select(Integer dim, const Tensor& indices) const;
  /// This tensor in another dtype, or itself if it has that dtype.
  [[nodiscard]] Tensor to(DType dtype) const;
  /// A contiguous copy, through which gradients flow.
  [[nodiscard]] Tensor clone() const;

  // Where a gradient is involved, the writes below work only under NoGrad.

  /// Overwrites the elements with `source`, broadcast.
  Tensor copy_(const Tensor& source) const;
  /// Overwrites every element with a number.
  Tensor fill_(Number value) const;

  /// Whether gradients flow to this tensor.
  [[nodiscard]] bool requires_grad() const;
  /// Asks for this tensor's gradient, or stops asking. Returns the handle.
  Tensor requires_grad_(Flag wanted = true) const;
  /// Whether no recorded op made this tensor.
  [[nodiscard]] bool is_leaf() const;
  /// The sum of what each `backward` has brought here. Undefined before the first.
  [[nodiscard]] Tensor grad() const;
  /// Replaces the gradient. `set_grad({})` clears it.
  void set_grad(Tensor gradient) const;
  /// Makes `backward` keep this tensor's gradient, though it is not a leaf.
  void retain_grad() const;
  /// A view that is cut off from the graph.
  [[nodiscard]] Tensor detach() const;
  /// Makes every handle to this leaf name `source`'s data, whatever its shape and dtype.
  void set_data(const Tensor& source) const;

  /// Adds this one-element tensor's gradient to each leaf that it was computed from.
  void backward() const;
  /// The same for any shape, given the gradient of some loss with respect to this tensor.
  void backward(const Tensor& upstream) const;
  /// The same with options, such as `{.retain_graph = true}`.
  void backward(const BackwardOptions& options) const;

  // For code that adds ops.
  Tensor(const char* op, const Shape& shape, DType dtype);  // with row-major elements, left unset
  [[nodiscard]] Node& node() const;
  [[nodiscard]] const Array& array() const;
  [[nodiscard]] bool is_exclusive() const;  // whether nothing else can see or change the elements

 private:
  [[noreturn]] static void reject_undefined();
  [[nodiscard]] Array elements_as(DType wanted) const;
  [[nodiscard]] const void* elements_in_place(DType wanted) const;

  Counted<Node> node_;
};

/// A list of tensors.
using Tensors = std::vector<Tensor>;

/// Options of `Tensor::backward`.
struct BackwardOptions {
  Tensor upstream{};          ///< the gradient to start from; 1 if left out
  bool retain_graph = false;  ///< keeps the graph for another backward
};

/// Prints the elements, the shape and the dtype.
std::ostream& operator<<(std::ostream& out, const Tensor& tensor);

// What the engine notes in a node while that node is on a tape. See engine.cpp.
struct Mark {
  const Tensor* next = nullptr;  // the next node on the tape
  Tensor gradient{};             // the sum of what has arrived so far
  std::uint32_t next_input = 0;  // how far the search has got through this node's inputs
  std::uint8_t tape = 0;         // which tape this is: a rule may start one of its own
  bool found = false;            // the search has reached this node
  bool wanted = false;           // the caller asked for this gradient
  bool runs = false;             // a wanted gradient lies behind this node's op

  [[nodiscard]] bool needs_gradient(int on_tape) const {
    return tape == on_tape && (wanted || runs);
  }
};

// A value, and the op that made it. The op holds its inputs, and so the nodes form a graph.
struct Node : pool::Pooled {
  explicit Node(Array&& value) : array(std::move(value)) {}
  Node(const char* op, const Shape& shape, DType dtype) : array(op, shape, dtype) {}

  // Changes whenever the elements do.
  [[nodiscard]] std::uint32_t version() const { return array.version() + version_offset; }
  static void destroy(Node* node);

  [[no_unique_address]] Array array;
  bool requires_grad = false;
  bool retains_grad = false;
  bool released = false;  // there was an op, but a backward has freed it
  ReferenceCount references;
  std::uint32_t version_offset = 0;  // lets set_data count as a write
  Op* op = nullptr;                  // owned; null in a leaf
  Tensor grad;
  Mark mark;
  Node* next_to_destroy = nullptr;
};

[[gnu::always_inline]] inline Tensor::Tensor(Array&& array) : node_(new Node(std::move(array))) {}

inline Node& Tensor::node() const {
  if (!node_) reject_undefined();
  return *node_.get();
}

inline const Array& Tensor::array() const { return node().array; }
inline bool Tensor::is_exclusive() const { return array().is_exclusive() && node_.is_unique(); }
inline bool Tensor::requires_grad() const { return node().requires_grad; }
inline bool Tensor::is_leaf() const { return node().op == nullptr && !node().released; }
inline Tensor Tensor::grad() const { return node().grad; }

template <Arithmetic T>
std::vector<T> Tensor::to_vector() const {
  const Array elements = elements_as(dtype_of<T>);
  const auto* first = elements.data<Stored<T>>();
  if constexpr (Whole<T>) {
    for (int64_t i = 0; i < elements.numel(); ++i) {
      const T narrowed = static_cast<T>(first[i]);
      if (static_cast<int64_t>(narrowed) == first[i] && (std::is_signed_v<T> || first[i] >= 0))
        continue;
      fail("to_vector", "element ", i, " is ", first[i],
           ", which that type cannot hold; ask for int64_t");
    }
  }
  return std::vector<T>(first, first + elements.numel());
}

template <class T>
std::span<const T> Tensor::span() const {
  using Element = std::remove_const_t<T>;
  static_assert(Arithmetic<Element> && sizeof(Element) == size_of(dtype_of<Element>),
                "a span is of float, double or int64_t");
  const auto* first = static_cast<const T*>(elements_in_place(dtype_of<Element>));
  return {first, static_cast<std::size_t>(numel())};
}

}  // namespace tapegrad
