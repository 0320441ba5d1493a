// Writing a graph in Graphviz's DOT language.
#include <tapegrad/autograd/dot.hpp>
#include <tapegrad/autograd/record.hpp>
#include <tapegrad/tensor/plain_text.hpp>

#include <locale>
#include <sstream>
#include <string_view>
#include <unordered_map>

namespace tapegrad {
namespace {

constexpr int64_t most_elements_shown = 8;

// Inside a label, Graphviz gives a meaning to quotes, backslashes and entities such as &lt;.
std::string escaped(std::string_view text) {
  std::string label;
  for (const char c : plain_text(text)) {
    if (c == '"' || c == '\\') label += '\\';
    label += c;
    if (c == '&') label += "amp;";
  }
  return label;
}

template <class T>
void write_list(std::ostream& out, const std::vector<T>& values) {
  for (std::size_t i = 0; i < values.size(); ++i) out << (i > 0 ? ", " : " ") << values[i];
}

void write_elements(std::ostream& out, const char* heading, const Tensor& tensor) {
  if (!tensor.defined() || tensor.numel() == 0 || tensor.numel() > most_elements_shown) return;
  out << "\\n" << heading;
  if (tensor.dtype() == int64) {
    write_list(out, tensor.to_vector<int64_t>());
  } else {
    write_list(out, tensor.detach().to_vector<double>());
  }
}

// Where a tensor came from. The 1 of x - 1 is no tensor, so it has no box of its own.
std::string origin_of(const Node& node) {
  if (node.released) return "(freed: call backward({.retain_graph = true}))";
  if (node.op == nullptr) return node.requires_grad ? "leaf" : "constant";
  const std::string name = node.op->name;
  const bool is_arithmetic = name == "add" || name == "sub" || name == "mul" || name == "div";
  return is_arithmetic && node.op->inputs().size() == 1 ? name + " (with a number)" : name;
}

// The result of an op is white, a leaf that requires a gradient is blue, and a constant is grey.
void write_node(std::ostream& out, std::size_t id, const Tensor& tensor, const std::string& name) {
  const Node& node = tensor.node();
  const char* leaf_colour = node.requires_grad ? "lightblue" : "gray90";
  out << "  n" << id << " [fillcolor=" << (tensor.is_leaf() ? leaf_colour : "white")
      << ", label=\"";
  if (!name.empty()) out << escaped(name) << " = ";
  out << escaped(origin_of(node));
  out << "\\n" << tensor.shape() << ' ' << tensor.dtype();
  write_elements(out, "value", tensor);
  write_elements(out, "grad", tensor.grad());
  out << "\"];\n";
}

}  // namespace

std::string to_dot(const Tensor& root, const std::vector<std::pair<std::string, Tensor>>& names) {
  if (!root.defined()) fail("to_dot", "the tensor is undefined; pass a result, such as a loss");
  std::unordered_map<const Node*, std::string> name_of;
  for (const auto& [name, tensor] : names) name_of.emplace(&tensor.node(), name);

  std::ostringstream out;
  out.imbue(std::locale::classic());
  out.precision(4);
  out << "digraph tape {\n"
         "  ordering=in;\n"  // an op's inputs stand in order, from left to right
         "  node [shape=box, style=\"rounded,filled\", fontname=\"Helvetica\"];\n";

  // A breadth-first search. A tensor's id is its place in `found`.
  Tensors found{root};
  std::unordered_map<const Node*, std::size_t> id_of{{&root.node(), 0}};
  for (std::size_t id = 0; id < found.size(); ++id) {
    const Node& node = found[id].node();
    const auto named = name_of.find(&node);
    write_node(out, id, found[id], named == name_of.end() ? std::string() : named->second);
    if (node.op == nullptr) continue;
    for (const Tensor& input : node.op->inputs()) {
      const auto [entry, is_new] = id_of.emplace(&input.node(), found.size());
      if (is_new) found.push_back(input);
      out << "  n" << entry->second << " -> n" << id << ";\n";
    }
  }
  out << "}\n";
  return out.str();
}

}  // namespace tapegrad
