// An .npy file is a magic string, a version, the length of the header, the header, and the
// elements. The header is a Python literal: {'descr': '<f4', 'fortran_order': False, 'shape': (2,
// 3), } xtensor's reader is not used, because it trusts the header and accepts truncated files.
#include <tapegrad/tensor/copy.hpp>
#include <tapegrad/tensor/npy.hpp>
#include <tapegrad/tensor/stored.hpp>

#include <algorithm>
#include <charconv>
#include <vector>

namespace tapegrad {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::uint32_t longest_header = 10'000;  // NumPy's own limit

// The header without its white space, and with one kind of quote.
std::string read_header(InputFile& file) {
  const std::string start = file.read_text(magic.size());
  if (start.starts_with("PK")) fail(file.label(), "this is an .npz archive; unzip it first");
  if (start != magic) fail(file.label(), "this is not an .npy file; write it with numpy.save");
  const int version = static_cast<unsigned char>(file.read_text(2)[0]);
  if (version < 1 || version > 3) fail(file.label(), "npy version ", version, " is not known");
  std::uint32_t length = 0;
  file.read(&length, version == 1 ? 2 : 4);
  if (length > longest_header) fail(file.label(), "a header of ", length, " bytes is too long");

  std::string header = file.read_text(length);
  std::erase_if(header, [](char c) { return c == ' ' || c == '\n' || c == '\t'; });
  std::replace(header.begin(), header.end(), '"', '\'');
  return header;
}

// The text that follows `opening`, up to one of the characters in `closing`.
std::string field(const InputFile& file, const std::string& header, const std::string& opening,
                  const char* closing) {
  const std::size_t at = header.find(opening);
  const std::size_t end = header.find_first_of(closing, at + opening.size());
  if (at == std::string::npos || end == std::string::npos) {
    fail(file.label(), "the header lacks ", opening, "; it is damaged, or the array has fields");
  }
  return header.substr(at + opening.size(), end - at - opening.size());
}

std::vector<int64_t> parse_sizes(const InputFile& file, const std::string& text) {
  std::vector<int64_t> sizes;
  const char* end = text.data() + text.size();
  for (const char* at = text.data(); at != end;) {
    const auto [next, error] = std::from_chars(at, end, sizes.emplace_back());
    at = next != end && *next == 'L' ? next + 1 : next;  // Python 2 wrote 3L
    if (error != std::errc{} || (at != end && *at++ != ',')) {
      fail(file.label(), "the shape (", text, ") is not a list of sizes");
    }
  }
  if (sizes.size() > Shape::max_rank) fail(file.label(), sizes.size(), " dims are too many");
  return sizes;
}

}  // namespace

void write_npy(const Array& array, const std::string& path) {
  std::string header = "{'descr': '<" + std::string(stored_type(array.dtype()).npy) +
                       "', 'fortran_order': False, 'shape': (";
  for (const int64_t size : array.shape()) header += std::to_string(size) + ",";
  header += ")}";
  header.append(63 - (magic.size() + 4 + header.size()) % 64, ' ');  // aligns the elements
  header += '\n';
  const std::string version_and_length = {1, 0, static_cast<char>(header.size() % 256),
                                          static_cast<char>(header.size() / 256)};
  write_file(path, {magic, version_and_length, header, bytes_of(array.reshaped(array.shape()))});
}

Array read_npy(const std::string& path) {
  InputFile file("load_npy", path);
  const std::string header = read_header(file);

  const std::string descr = field(file, header, "'descr':'", "'");
  const bool has_byte_order = descr.find_first_of("<>|=") == 0;
  const auto type = stored_type(&StoredType::npy, descr.substr(has_byte_order ? 1 : 0));
  if (!type) fail(file.label(), "cannot read dtype '", descr, "'; save astype(numpy.float32)");
  const std::string fortran = field(file, header, "'fortran_order':", ",}");
  if (fortran != "True" && fortran != "False") fail(file.label(), "fortran_order is ", fortran);

  // Fortran order is row-major order with the dims reversed.
  std::vector<int64_t> sizes = parse_sizes(file, field(file, header, "'shape':(", ")"));
  if (fortran == "True") std::reverse(sizes.begin(), sizes.end());
  Array array = read_array(file, *type, sizes, descr.starts_with('>'));
  if (file.remaining() > 0) {
    fail(file.label(), file.remaining(), " bytes follow the array; save one array in each file");
  }
  if (fortran == "False") return array;
  for (int a = 0, b = array.rank() - 1; a < b; ++a, --b) array = array.transposed(a, b);
  return copy_of(array);
}

}  // namespace tapegrad
