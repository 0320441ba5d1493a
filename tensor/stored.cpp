// The table of stored types, and the widening of each without loss.
#include <tapegrad/tensor/stored.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace tapegrad {
namespace {

static_assert(std::endian::native == std::endian::little, "files are written as memory lies");

using std::uint64_t;

template <class T>
uint64_t from_integer(uint64_t bits) {
  return static_cast<uint64_t>(static_cast<T>(bits));
}

// The top half of a float32.
uint64_t from_bfloat16(uint64_t bits) { return bits << 16; }

// A sign, 5 bits of exponent and 10 of fraction.
uint64_t from_float16(uint64_t bits) {
  const uint64_t sign = (bits & 0x8000) << 16;
  const uint64_t rest = bits & 0x7fff;
  if (rest >= 0x7c00) return sign | 0x7f800000 | rest << 13;  // infinity or NaN
  if (rest >= 0x0400) return sign | ((rest << 13) + ((127 - 15) << 23));
  return sign | std::bit_cast<std::uint32_t>(static_cast<float>(rest) * 0x1p-24F);  // subnormal
}

// The first three are in the order of DType.
constexpr auto types = std::to_array<StoredType>({
    {"F32", "f4", 4, float32, nullptr},
    {"F64", "f8", 8, float64, nullptr},
    {"I64", "i8", 8, int64, nullptr},
    {"F16", "f2", 2, float32, from_float16},
    {"BF16", "", 2, float32, from_bfloat16},
    {"I32", "i4", 4, int64, from_integer<std::int32_t>},
    {"I16", "i2", 2, int64, from_integer<std::int16_t>},
    {"I8", "i1", 1, int64, from_integer<std::int8_t>},
    {"U64", "u8", 8, int64, nullptr},
    {"U32", "u4", 4, int64, from_integer<std::uint32_t>},
    {"U16", "u2", 2, int64, from_integer<std::uint16_t>},
    {"U8", "u1", 1, int64, from_integer<std::uint8_t>},
    {"BOOL", "b1", 1, int64, from_integer<bool>},
});

// Goes from the last element to the first, so that none is overwritten before it is read.
template <class Narrow, class Wide>
void widen_in_place(char* data, int64_t count, const StoredType& type) {
  for (int64_t i = count - 1; i >= 0; --i) {
    Narrow narrow = 0;
    std::memcpy(&narrow, data + i * sizeof(Narrow), sizeof(Narrow));
    const auto wide = static_cast<Wide>(type.widen(narrow));
    std::memcpy(data + i * sizeof(Wide), &wide, sizeof(Wide));
  }
}

void widen(char* data, int64_t count, const StoredType& type) {
  if (type.dtype == float32) return widen_in_place<std::uint16_t, std::uint32_t>(data, count, type);
  if (type.bytes == 1) return widen_in_place<std::uint8_t, uint64_t>(data, count, type);
  if (type.bytes == 2) return widen_in_place<std::uint16_t, uint64_t>(data, count, type);
  widen_in_place<std::uint32_t, uint64_t>(data, count, type);
}

}  // namespace

std::optional<StoredType> stored_type(std::string_view StoredType::*format, std::string_view name) {
  for (const StoredType& type : types) {
    if (!name.empty() && type.*format == name) return type;
  }
  return std::nullopt;
}

StoredType stored_type(DType dtype) { return types[static_cast<int>(dtype)]; }

Array read_array(InputFile& file, const StoredType& type, const Shape& shape, bool big_endian) {
  const int64_t count = Array::count_elements(file.label().c_str(), shape);
  int64_t bytes = 0;
  if (__builtin_mul_overflow(count, type.bytes, &bytes)) fail(file.label(), shape, " is too large");
  file.require(bytes);

  Array array(file.label().c_str(), shape, type.dtype);
  char* data = array.mutable_data<char>();
  file.read(data, bytes);
  if (big_endian) {
    for (int64_t at = 0; at < bytes; at += type.bytes) {
      std::reverse(data + at, data + at + type.bytes);
    }
  }
  if (type.widen != nullptr) widen(data, count, type);
  if (type.safetensors == "U64") {
    const auto* first = array.data<int64_t>();
    if (std::any_of(first, first + count, [](int64_t value) { return value < 0; })) {
      fail(file.label(), "a uint64 value is too large for int64; save it as float64");
    }
  }
  return array;
}

std::string_view bytes_of(const Array& array) {
  return {array.data<char>(), static_cast<std::size_t>(array.numel() * size_of(array.dtype()))};
}

}  // namespace tapegrad
