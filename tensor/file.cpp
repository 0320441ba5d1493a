// A file is replaced by writing a new one beside it, flushing that to disk, and renaming it.
#include <tapegrad/tensor/error.hpp>
#include <tapegrad/tensor/file.hpp>

#include <atomic>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include <sys/stat.h>
#include <unistd.h>

namespace tapegrad {
namespace {

namespace fs = std::filesystem;
using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

void check(bool succeeded) {
  if (!succeeded) throw std::system_error(errno, std::generic_category());
}

void write_all(const File& file, const std::vector<std::string_view>& pieces) {
  check(file != nullptr);
  for (const std::string_view piece : pieces) {
    check(piece.empty() || std::fwrite(piece.data(), piece.size(), 1, file.get()) == 1);
  }
  check(std::fflush(file.get()) == 0);
}

// Creates a file in the folder of `target` under an unused name, and sets `name` to that.
File create_beside(const fs::path& target, fs::path& name) {
  static std::atomic<unsigned> count = 0;
  while (true) {
    name = target.parent_path() /
           (".tapegrad-" + std::to_string(getpid()) + "-" + std::to_string(count++) + ".tmp");
    File file(std::fopen(name.c_str(), "wbx"), std::fclose);
    if (file) return file;
    check(errno == EEXIST);
  }
}

// Keeps links to the old file, and its permissions.
void replace(fs::path target, const fs::file_status& old,
             const std::vector<std::string_view>& pieces) {
  while (fs::is_symlink(target)) target = target.parent_path() / fs::read_symlink(target);
  if (fs::exists(old)) check(access(target.c_str(), W_OK) == 0);
  fs::path temporary;
  const File file = create_beside(target, temporary);
  try {
    std::error_code unsupported;  // some file systems have no permissions
    if (fs::exists(old)) fs::permissions(temporary, old.permissions(), unsupported);
    write_all(file, pieces);
    check(fsync(fileno(file.get())) == 0);
    fs::rename(temporary, target);
  } catch (...) {
    unlink(temporary.c_str());
    throw;
  }
}

}  // namespace

void write_file(const std::string& path, const std::vector<std::string_view>& pieces) {
  try {
    const fs::file_status old = fs::status(path);
    if (fs::exists(old) && !fs::is_regular_file(old)) {  // a pipe or device is not to be replaced
      write_all(File(std::fopen(path.c_str(), "wb"), std::fclose), pieces);
    } else {
      replace(path, old, pieces);
    }
  } catch (const std::system_error& error) {
    fail("save", "cannot write '", path, "': ", error.code().message());
  }
}

InputFile::InputFile(const char* op, const std::string& path)
    : label_(op + (": '" + path + "'")), file_(std::fopen(path.c_str(), "rb"), std::fclose) {
  struct stat status {};
  if (!file_ || fstat(fileno(file_.get()), &status) != 0) {
    fail(label_, std::generic_category().message(errno));
  }
  if (!S_ISREG(status.st_mode)) fail(label_, "this is a folder, pipe or device, not a file");
  remaining_ = status.st_size;
}

void InputFile::require(std::uint64_t bytes) const {
  if (bytes > remaining_) {
    fail(label_, "the file is truncated: ", bytes, " more bytes should follow, but ", remaining_,
         " do; copy or save it again");
  }
}

void InputFile::read(void* into, std::uint64_t bytes) {
  require(bytes);
  if (bytes > 0 && std::fread(into, bytes, 1, file_.get()) != 1) {
    fail(label_, "reading failed before the end of the file");
  }
  remaining_ -= bytes;
}

std::string InputFile::read_text(std::uint64_t bytes) {
  require(bytes);
  std::string text(bytes, '\0');
  read(text.data(), bytes);
  return text;
}

}  // namespace tapegrad
