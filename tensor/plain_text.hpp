// Making a user's text safe to show.
#pragma once

#include <string>
#include <string_view>

namespace tapegrad {

/// `text` as valid UTF-8, with a space for each control character and U+FFFD for each stray byte.
[[nodiscard]] std::string plain_text(std::string_view text);

}  // namespace tapegrad
