// Comparing users' text, and putting it into messages. Nothing here depends on the locale.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace tapegrad::tools {

/// Whether `bytes` is valid UTF-8 with no NUL.
bool is_text(std::string_view bytes);

/// Whether `c` is one of 0 to 9.
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// `text` without the spaces, no-break spaces and line ends around it.
std::string_view trimmed(std::string_view text);

/// One form for texts that look alike: Unicode's NFKC, with single spaces between words.
std::string normalized(std::string_view text);

/// The same, without letter case.
std::string folded(std::string_view text);

/// The folded words of a column's name: "customerID" and "Customer_id" give "customer", "id".
std::vector<std::string> words_of(std::string_view name);

/// `text` with its control characters spelled out, so that it cannot drive a terminal.
std::string printable(std::string_view text);

/// The start of `text`, printable and in quotes, for a message.
std::string in_quotes(std::string_view text);

/// The first few of `texts` in quotes: "'a', 'b' and 7 more".
std::string listed(const std::vector<std::string>& texts, std::size_t most = 12);

/// "1 row" or "2 rows".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace tapegrad::tools
