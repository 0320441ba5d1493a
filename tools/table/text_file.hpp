// A file as UTF-8, in pieces, as often as it is needed.
#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

namespace tapegrad::tools {

/// Reads a file, or standard input if the path is "-". A pipe is first copied to a temporary file.
class TextFile {
 public:
  /// `encoding` is a name that iconv knows, or empty for UTF-8.
  TextFile(const std::string& path, const std::string& encoding);

  /// The path, for messages.
  const std::string& name() const { return name_; }

  /// Starts again from the first byte.
  void rewind();

  /// The next piece, which a NUL follows, or "" at the end. A byte-order mark is left out. Bytes
  /// that the encoding lacks become 0xFF, which is not UTF-8, so the parser reports their line.
  std::string_view next_piece();

 private:
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  void read_more();
  void copy_to_temporary_file();
  std::string_view convert();

  std::string name_;
  File file_;
  std::unique_ptr<void, int (*)(void*)> converter_;
  std::string bytes_;
  std::string converted_;
  bool at_start_ = true;
};

}  // namespace tapegrad::tools
