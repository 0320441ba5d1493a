// Reading a file without trusting its length, and replacing a file all at once.
#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace tapegrad {

/// Writes `pieces` to `path`. After a failure, which throws, or a kill, any older file is whole.
void write_file(const std::string& path, const std::vector<std::string_view>& pieces);

// A file that is read from front to back. Errors start with "op: 'path'".
class InputFile {
 public:
  InputFile(const char* op, const std::string& path);

  [[nodiscard]] const std::string& label() const { return label_; }
  [[nodiscard]] std::uint64_t remaining() const { return remaining_; }

  // Throws unless that many bytes remain. Call it before allocating what a header asks for.
  void require(std::uint64_t bytes) const;
  void read(void* into, std::uint64_t bytes);
  [[nodiscard]] std::string read_text(std::uint64_t bytes);

 private:
  std::string label_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::uint64_t remaining_ = 0;
};

}  // namespace tapegrad
