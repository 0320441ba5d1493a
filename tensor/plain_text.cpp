// Replacing what would drive a terminal, or spoil a whole XML file.
#include <tapegrad/tensor/plain_text.hpp>

#include <array>
#include <bit>
#include <cstddef>

namespace tapegrad {
namespace {

struct Character {
  char32_t code = 0;
  std::size_t bytes = 0;  // 0 if the text does not start with a character that XML allows
};

// In UTF-8 the leading ones of a character's first byte count its bytes, and the rest are 10xxxxxx.
Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const auto bytes = static_cast<std::size_t>(std::countl_one(lead));
  if (bytes == 0) return {lead, 1};
  if (bytes == 1 || bytes > 4 || bytes > text.size()) return {};

  char32_t code = lead & (0x7fU >> bytes);
  for (const unsigned char byte : text.substr(1, bytes - 1)) {
    if (std::countl_one(byte) != 1) return {};
    code = (code << 6) | (byte & 0x3fU);
  }
  constexpr std::array<char32_t, 3> least_code = {0x80, 0x800, 0x10000};
  const bool in_range = code >= least_code[bytes - 2] && code <= 0x10ffff;
  const bool reserved = (code >= 0xd800 && code <= 0xdfff) || code == 0xfffe || code == 0xffff;
  return in_range && !reserved ? Character{code, bytes} : Character{};
}

}  // namespace

std::string plain_text(std::string_view text) {
  constexpr std::string_view replacement = "\xef\xbf\xbd";
  std::string plain;
  while (!text.empty()) {
    const auto [code, bytes] = first_character(text);
    if (bytes == 0) {
      plain += replacement;
      text.remove_prefix(1);
    } else {
      const bool is_control = code < 0x20 || (code >= 0x7f && code < 0xa0);
      plain += is_control ? " " : text.substr(0, bytes);
      text.remove_prefix(bytes);
    }
  }
  return plain;
}

}  // namespace tapegrad
