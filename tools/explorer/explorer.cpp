// Putting the library's numbers into the page.
#include <tapegrad/tools/explorer/explorer.hpp>
#include <tapegrad/tools/explorer/sections.hpp>

#include <array>
#include <charconv>
#include <cmath>
#include <string_view>

namespace tapegrad::explorer {
namespace {

// NOLINTNEXTLINE(modernize-avoid-c-arrays): only the generated list knows the length.
constexpr char page_bytes[] = {
#include "page_bytes.inc"
};

}  // namespace

Json brief(double value) {
  if (!std::isfinite(value)) {
    fail("explore", "cannot draw ", value, "; an activation needs finite derivatives from -8 to 8");
  }
  std::array<char, 32> text{};
  const auto written =
      std::to_chars(text.data(), text.data() + text.size(), value, std::chars_format::general, 6);
  return Json::parse(text.data(), written.ptr);
}

Json brief(const std::vector<double>& values) {
  Json list = Json::array();
  for (const double value : values) list.push_back(brief(value));
  return list;
}

Json brief(const Tensor& values, int decimals) {
  const double scale = std::pow(10.0, decimals);
  std::vector<double> rounded = values.to_vector<double>();
  for (double& value : rounded) value = std::round(value * scale) / scale;
  return brief(rounded);
}

std::string page() {
  const Json data = {{"curves", curves()},
                     {"vectors", vectors()},
                     {"neurons", neurons()},
                     {"learning", learning()},
                     {"depth", depth()}};
  // With no "<" in it, nothing in the data can end the element that holds it.
  std::string text;
  for (const char c : data.dump()) {
    text += c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1);
  }
  constexpr std::string_view slot = "\"{{data}}\"";
  std::string html(page_bytes, sizeof page_bytes);
  return html.replace(html.find(slot), slot.size(), text);
}

}  // namespace tapegrad::explorer
