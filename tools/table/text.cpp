// Comparing users' text, on utf8proc, and putting it into messages.
#include <tapegrad/tensor/error.hpp>
#include <tapegrad/tools/table/text.hpp>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

#include <utf8proc.h>

namespace tapegrad::tools {
namespace {

using namespace std::string_view_literals;

const utf8proc_uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

/// Stores the first character of `text` and returns its bytes, or a negative number if invalid.
utf8proc_ssize_t decode(std::string_view text, utf8proc_int32_t& character) {
  return utf8proc_iterate(bytes_of(text), std::ssize(text), &character);
}

std::string mapped(std::string_view text, int more_options) {
  const auto options =
      static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT |
                                     UTF8PROC_IGNORE | UTF8PROC_STRIPCC | more_options);
  utf8proc_uint8_t* bytes = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(bytes_of(text), std::ssize(text), &bytes, options);
  if (size < 0) fail("table", in_quotes(text), ": ", utf8proc_errmsg(size));
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(bytes, std::free);

  std::string result(trimmed({reinterpret_cast<char*>(bytes), static_cast<std::size_t>(size)}));
  const auto both_spaces = [](char a, char b) { return a == ' ' && b == ' '; };
  result.erase(std::unique(result.begin(), result.end(), both_spaces), result.end());
  return result;
}

}  // namespace

bool is_text(std::string_view bytes) {
  unsigned char not_ascii = 0;  // One pass without branches clears most rows.
  for (const char byte : bytes) not_ascii |= static_cast<signed char>(byte) <= 0 ? 1 : 0;
  while (not_ascii != 0 && !bytes.empty()) {
    utf8proc_int32_t character = 0;
    const utf8proc_ssize_t size = decode(bytes, character);
    if (size < 0 || character == 0) return false;
    bytes.remove_prefix(size);
  }
  return true;
}

std::string_view trimmed(std::string_view text) {
  const auto is_visible_ascii = [](char c) { return static_cast<signed char>(c) > ' '; };
  constexpr std::array spaces{" "sv, "\t"sv, "\r"sv, "\n"sv, "\u00a0"sv, "\u202f"sv, "\u3000"sv};
  while (!text.empty() && !(is_visible_ascii(text.front()) && is_visible_ascii(text.back()))) {
    const std::size_t size_before = text.size();
    for (const std::string_view space : spaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
    if (text.size() == size_before) break;
  }
  return text;
}

std::string normalized(std::string_view text) { return mapped(text, 0); }

std::string folded(std::string_view text) { return mapped(text, UTF8PROC_CASEFOLD); }

std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words(1);
  char previous = 0;
  for (const char c : name) {
    const bool parts_words = " _-.:/()[]"sv.find(c) != std::string_view::npos;
    const bool is_hump = c >= 'A' && c <= 'Z' && previous >= 'a' && previous <= 'z';
    if (parts_words || is_hump) words.emplace_back();
    if (!parts_words) words.back() += c;
    previous = c;
  }
  for (std::string& word : words) word = folded(word);
  std::erase(words, "");
  return words;
}

std::string printable(std::string_view text) {
  constexpr std::string_view hex = "0123456789abcdef";
  std::string result;
  while (!text.empty()) {
    utf8proc_int32_t character = 0;
    const utf8proc_ssize_t size = decode(text, character);
    const std::string_view bytes = text.substr(0, std::max<utf8proc_ssize_t>(size, 1));
    if (size > 0 && utf8proc_category(character) != UTF8PROC_CATEGORY_CC) {
      result += bytes;
    } else {
      for (const unsigned char byte : bytes) result += {'\\', 'x', hex[byte / 16], hex[byte % 16]};
    }
    text.remove_prefix(bytes.size());
  }
  return result;
}

std::string in_quotes(std::string_view text) {
  std::size_t end = std::min<std::size_t>(text.size(), 60);
  while (end < text.size() && end < 64 && (text[end] & 0xC0) == 0x80) ++end;  // A whole character.
  return '\'' + printable(text.substr(0, end)) + (end < text.size() ? "...'" : "'");
}

std::string listed(const std::vector<std::string>& texts, std::size_t most) {
  std::string list;
  for (std::size_t i = 0; i < std::min(most, texts.size()); ++i) {
    if (i > 0) list += ", ";
    list += in_quotes(texts[i]);
  }
  if (texts.size() > most) list += " and " + std::to_string(texts.size() - most) + " more";
  return list;
}

std::string counted(std::size_t count, std::string_view noun) {
  return std::to_string(count) + ' ' + std::string(noun) + (count == 1 ? "" : "s");
}

}  // namespace tapegrad::tools
