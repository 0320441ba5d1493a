// Sequential: modules applied one after another.
#pragma once

#include <tapegrad/nn/module.hpp>

#include <cstddef>
#include <cstdint>
#include <initializer_list>

namespace tapegrad::nn {

/// Feeds each module's output to the next. Its children are named "0", "1" and so on.
class Sequential : public Module {
 public:
  Sequential() = default;
  Sequential(std::initializer_list<AnyModule> modules);

#if defined(__clang__) && __clang_major__ < 19
  // These compilers never give `outer{inner}` to the constructor above (C++ core issue 2137).
  [[deprecated(
      "Clang before 19 reads a{b} and a(b) alike, and both nest. Write "
      "a{nn::AnyModule(b)} to nest, and a = b or a(std::as_const(b)) to "
      "copy")]] explicit Sequential(Sequential& inner)
      : Sequential{AnyModule(inner)} {}
  Sequential(const Sequential&) = default;
  Sequential& operator=(const Sequential&) = default;
#endif

  /// Appends a module.
  void add(const AnyModule& module);
  /// The number of modules.
  [[nodiscard]] std::size_t size() const { return named_children().size(); }
  /// A handle to the module at `index`. A negative index counts from the end.
  [[nodiscard]] const AnyModule& operator[](std::int64_t index) const;

  [[nodiscard]] Tensor forward(const Tensor& x) const override;
};

}  // namespace tapegrad::nn
