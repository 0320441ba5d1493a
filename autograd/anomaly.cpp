// What DetectAnomaly checks, and what it reports.
#include <tapegrad/autograd/record.hpp>

#include <algorithm>
#include <cmath>
#include <sstream>

namespace tapegrad {

void check_finite(const char* op, const char* what, const Tensor& value,
                  std::span<const Tensor> inputs) {
  const std::vector<double> elements = value.detach().to_vector<double>();
  const auto first_bad = std::find_if_not(elements.begin(), elements.end(),
                                          [](double element) { return std::isfinite(element); });
  if (first_bad == elements.end()) return;

  const auto index = first_bad - elements.begin();
  std::ostringstream listing;
  for (const Tensor& input : inputs) {
    listing << "\ninput " << &input - inputs.data();
    if (input.shape() == value.shape() && value.numel() > 1) {
      listing << ", which is " << input.detach().to_vector<double>()[index] << " there";
    }
    listing << ":\n" << input;
  }
  fail(op, "its ", what, " is not finite: element ", index, " of ", value.shape(), " is ",
       *first_bad, listing.str());
}

}  // namespace tapegrad
