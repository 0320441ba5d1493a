// plain_text keeps every script, and replaces only what cannot be shown.
#include <tapegrad/tensor/plain_text.hpp>

#include "support/catch.hpp"

using tapegrad::plain_text;

TEST_CASE("plain_text keeps text in any script", "[plain_text]") {
  const std::string text = "<a> \"naïve\" Ελληνικά עברית 日本語 🙂";
  CHECK(plain_text(text) == text);
}

TEST_CASE("plain_text turns control characters into spaces", "[plain_text]") {
  CHECK(plain_text("a\n\x1b[2J\x7f\xc2\x9bz") == "a  [2J  z");
  CHECK(plain_text(std::string(1, '\0')) == " ");
}

TEST_CASE("plain_text replaces each byte that is not UTF-8", "[plain_text]") {
  CHECK(plain_text("caf\xe9 noir") == "caf\ufffd noir");                // Latin-1
  CHECK(plain_text("\xe6\x97") == "\ufffd\ufffd");                      // cut short
  CHECK(plain_text("\xc0\xbc") == "\ufffd\ufffd");                      // "<" in too many bytes
  CHECK(plain_text("\xed\xa0\x80") == "\ufffd\ufffd\ufffd");            // a surrogate
  CHECK(plain_text("\xef\xbf\xbf") == "\ufffd\ufffd\ufffd");            // not allowed in XML
  CHECK(plain_text("\xf4\x90\x80\x80") == "\ufffd\ufffd\ufffd\ufffd");  // past the last character
}
