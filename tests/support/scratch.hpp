// A temporary folder for the files of one test.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <stdexcept>
#include <string>

/// Makes an empty folder, and removes it at the end of the scope.
class Scratch {
 public:
  Scratch() {
    if (mkdtemp(folder_.data()) == nullptr) throw std::runtime_error("cannot make " + folder_);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  [[nodiscard]] std::string path(const std::string& name = "file") const {
    return folder_ + "/" + name;
  }

  /// Writes a file, and returns its path.
  [[nodiscard]] std::string holding(const std::string& bytes) const {
    std::filesystem::remove(path());  // some file systems flush a file that is overwritten
    std::ofstream(path(), std::ios::binary) << bytes;
    return path();
  }

  [[nodiscard]] std::string contents(const std::string& name = "file") const {
    std::ifstream file(path(name), std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }

 private:
  std::string folder_ = std::filesystem::temp_directory_path() / "tapegrad-XXXXXX";
};
