// A safetensors file is the length of the header in 8 bytes, the header in JSON, and the elements:
// {"0.bias": {"dtype": "F32", "shape": [8], "data_offsets": [0, 32]}, "__metadata__": {...}}
#include <tapegrad/tensor/safetensors.hpp>
#include <tapegrad/tensor/stored.hpp>

#include <algorithm>
#include <vector>

#include <nlohmann/json.hpp>

namespace tapegrad {
namespace {

using Json = nlohmann::json;

constexpr const char* metadata_key = "__metadata__";
constexpr std::uint64_t longest_header = 100'000'000;  // the format's own limit
constexpr int64_t most_values = 1'000'000;             // about 100,000 tensors

// A parsed value takes far more memory than its text, so values are counted before parsing.
void check_header_size(const std::string& label, const std::string& header) {
  int64_t values = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < header.size(); ++i) {
    const char c = header[i];
    if (c == '\\') ++i;
    if (c == '"') quoted = !quoted;
    if (!quoted && (c == ',' || c == '[' || c == '{')) ++values;
  }
  if (values > most_values || header.size() > longest_header) {
    fail(label, "a header may have ", most_values, " values in ", longest_header,
         " bytes, but this has ", values, " in ", header.size());
  }
}

Json read_header(InputFile& file) {
  std::uint64_t length = 0;
  file.read(&length, sizeof length);
  if ((length & 0xffffffff) == 0x04034b50) {  // how a zip archive starts
    fail(file.label(), "this looks like torch.save's format; use safetensors.torch.save_file");
  }
  if (length > longest_header) {
    fail(file.label(), "this is not a safetensors file: its header would be ", length, " bytes");
  }
  const std::string text = file.read_text(length);
  check_header_size(file.label(), text);
  Json header = Json::parse(text);
  if (!header.is_object()) fail(file.label(), "the header is not a JSON object");
  return header;
}

struct Entry {
  std::string name;
  StoredType type;
  Shape shape;
  std::vector<int64_t> offsets;  // of its first byte, and just past its last
};

Entry parse_entry(const InputFile& file, const std::string& name, const Json& fields) {
  const auto sizes = [&](const char* key, std::size_t fewest, std::size_t most) {
    const Json& list = fields.at(key);
    const auto is_size = [](const Json& value) {
      return value.is_number_unsigned() && value.get<int64_t>() >= 0;
    };
    if (!list.is_array() || list.size() < fewest || list.size() > most ||
        !std::all_of(list.begin(), list.end(), is_size)) {
      fail(file.label(), "'", name, "' needs ", fewest, " to ", most, " whole numbers as ", key);
    }
    return list.get<std::vector<int64_t>>();
  };
  const auto dtype = fields.at("dtype").get<std::string>();
  const auto type = stored_type(&StoredType::safetensors, dtype);
  if (!type) fail(file.label(), "cannot read '", name, "' of dtype ", dtype, "; save it as F32");
  return {name, *type, sizes("shape", 0, Shape::max_rank), sizes("data_offsets", 2, 2)};
}

// The entries must cover the rest of the file, with no gap and no overlap.
std::map<std::string, Array> read_arrays(InputFile& file, std::vector<Entry> entries) {
  std::sort(entries.begin(), entries.end(),
            [](const Entry& a, const Entry& b) { return a.offsets < b.offsets; });
  std::map<std::string, Array> arrays;
  const std::uint64_t total = file.remaining();
  const auto position = [&] { return static_cast<int64_t>(total - file.remaining()); };
  for (const Entry& entry : entries) {
    const int64_t begin = position();
    arrays[entry.name] = read_array(file, entry.type, entry.shape);
    if (entry.offsets != std::vector{begin, position()}) {
      fail(file.label(), "'", entry.name, "' of shape ", entry.shape, " should take bytes ", begin,
           " to ", position(), ", but its offsets are ", Shape(entry.offsets));
    }
  }
  if (file.remaining() > 0) fail(file.label(), file.remaining(), " bytes belong to no tensor");
  return arrays;
}

}  // namespace

Safetensors read_safetensors(const std::string& path) {
  InputFile file("load", path);
  Safetensors contents;
  std::vector<Entry> entries;
  try {
    const Json header = read_header(file);
    for (const auto& item : header.items()) {
      if (item.key() != metadata_key) {
        entries.push_back(parse_entry(file, item.key(), item.value()));
      } else if (!item.value().is_null()) {
        item.value().get_to(contents.metadata);
      }
    }
  } catch (const Json::exception& error) {
    fail(file.label(), "the header is damaged: ", std::string_view(error.what()).substr(0, 200));
  }
  contents.arrays = read_arrays(file, std::move(entries));
  return contents;
}

void write_safetensors(const Safetensors& contents, const std::string& path) {
  Json header = {{metadata_key, contents.metadata}};
  std::vector<Array> packed;
  std::size_t offset = 0;
  for (const DType dtype : {int64, float64, float32}) {  // widest first, so that all are aligned
    for (const auto& [name, array] : contents.arrays) {
      if (array.dtype() != dtype) continue;
      if (name == metadata_key) fail("save", "a tensor cannot be named ", name);
      const std::size_t bytes = bytes_of(packed.emplace_back(array.reshaped(array.shape()))).size();
      header[name] = {{"dtype", stored_type(dtype).safetensors},
                      {"shape", std::vector(array.shape().begin(), array.shape().end())},
                      {"data_offsets", {offset, offset + bytes}}};
      offset += bytes;
    }
  }

  std::string text;
  try {
    text = header.dump();
  } catch (const Json::exception& error) {
    fail("save", "names and metadata must be UTF-8: ", error.what());
  }
  text.resize((text.size() + 7) / 8 * 8, ' ');
  check_header_size("save", text);
  const std::uint64_t length = text.size();
  std::vector<std::string_view> pieces = {{reinterpret_cast<const char*>(&length), 8}, text};
  for (const Array& array : packed) pieces.push_back(bytes_of(array));
  write_file(path, pieces);
}

}  // namespace tapegrad
