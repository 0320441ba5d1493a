// The one exception type, and the one way to throw it.
#pragma once

#include <locale>
#include <sstream>
#include <stdexcept>
#include <string_view>

namespace tapegrad {

/// What every failure throws. The message gives the op, what it got and the likely remedy.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Throws an Error that reads "op: " and then each part as `<<` prints it.
template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(std::string_view op, const Parts&... parts) {
  std::ostringstream message;
  message.imbue(std::locale::classic());
  ((message << op << ": ") << ... << parts);
  throw Error(message.str());
}

}  // namespace tapegrad
