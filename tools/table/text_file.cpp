// A file as UTF-8, in pieces, on iconv.
#include <tapegrad/tensor/error.hpp>
#include <tapegrad/tools/table/text.hpp>
#include <tapegrad/tools/table/text_file.hpp>

#include <cerrno>
#include <cstdint>
#include <system_error>

#include <iconv.h>
#include <unistd.h>

namespace tapegrad::tools {
namespace {

constexpr std::size_t piece_bytes = 65'536;

std::string last_error() { return std::generic_category().message(errno); }

}  // namespace

TextFile::TextFile(const std::string& path, const std::string& encoding)
    : name_(path == "-" ? "standard input" : printable(path)),
      file_(path == "-" ? fdopen(dup(STDIN_FILENO), "rb") : std::fopen(path.c_str(), "rb"),
            std::fclose),
      converter_(nullptr, iconv_close) {
  if (!file_) fail(name_, "cannot open the file: ", last_error());
  if (!encoding.empty()) {
    iconv_t converter = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
      fail("--encoding", in_quotes(encoding), " is not an encoding; `iconv -l` lists them");
    }
    converter_.reset(converter);
  }
  if (std::ftell(file_.get()) != 0) copy_to_temporary_file();
}

void TextFile::rewind() {
  std::rewind(file_.get());
  if (converter_) iconv(converter_.get(), nullptr, nullptr, nullptr, nullptr);
  bytes_.clear();
  at_start_ = true;
}

std::string_view TextFile::next_piece() {
  if (!converter_) bytes_.clear();
  read_more();
  std::string_view piece = converter_ ? convert() : bytes_;
  constexpr std::string_view byte_order_mark = "\ufeff";
  if (at_start_ && piece.starts_with(byte_order_mark)) piece.remove_prefix(byte_order_mark.size());
  at_start_ = false;
  return piece;
}

void TextFile::read_more() {
  const std::size_t kept = bytes_.size();
  bytes_.resize(piece_bytes);
  bytes_.resize(kept + std::fread(bytes_.data() + kept, 1, piece_bytes - kept, file_.get()));
  if (std::ferror(file_.get()) != 0) fail(name_, "cannot read the file: ", last_error());
}

void TextFile::copy_to_temporary_file() {
  File copy(std::tmpfile(), std::fclose);
  bool written = copy != nullptr;
  while (written && std::feof(file_.get()) == 0) {
    bytes_.clear();
    read_more();
    written = std::fwrite(bytes_.data(), 1, bytes_.size(), copy.get()) == bytes_.size();
  }
  if (!written || std::fflush(copy.get()) != 0) {
    fail(name_, "cannot copy it to a temporary file: ", last_error());
  }
  file_ = std::move(copy);
  rewind();
}

std::string_view TextFile::convert() {
  converted_.resize(4 * piece_bytes);
  char* in = bytes_.data();
  char* out = converted_.data();
  std::size_t in_left = bytes_.size();
  std::size_t out_left = converted_.size();
  const bool stopped = iconv(converter_.get(), &in, &in_left, &out, &out_left) == SIZE_MAX;
  // A character that the piece's end cuts in two waits for the next piece, if there is one.
  const bool invalid = stopped && (errno == EILSEQ || (errno == EINVAL && std::feof(file_.get())));
  converted_.resize(converted_.size() - out_left);
  bytes_.erase(0, bytes_.size() - (invalid ? 0 : in_left));
  if (invalid) converted_ += '\xFF';
  return converted_;
}

}  // namespace tapegrad::tools
