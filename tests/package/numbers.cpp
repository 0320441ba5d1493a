// Prints, to the last bit, results that -ffast-math would change if it reached the library.
#include <tapegrad/tapegrad.hpp>

#include <iostream>

namespace tg = tapegrad;
namespace F = tg::nn::functional;

namespace {

void print(const tg::Tensor& x) {
  for (const double value : x.to_vector<double>()) std::cout << std::hexfloat << value << ' ';
  std::cout << '\n';
}

}  // namespace

int main() {
  tg::manual_seed(0);
  for (const tg::DType dtype : {tg::float32, tg::float64}) {
    const tg::Tensor x = tg::linspace(-10, 10, 37, dtype).requires_grad_();
    for (const tg::Tensor& y : {F::gelu(x), F::tanh(x), F::mish(x), F::log_softmax(x, 0), 1 / x}) {
      print(y);
      print(tg::grad((y * x).sum(), {x})[0]);
    }
    print(F::sigmoid(tg::tensor({-1, 0, 1}, dtype) / 0.0));  // at both infinities and NaN
    print(tg::randn({300'000}, dtype).sum());
  }
}
