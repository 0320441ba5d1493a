// The safetensors and npy formats, damaged files, and atomic saving.
#include <tapegrad/tapegrad.hpp>

#include <cmath>
#include <csignal>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <string>
#include <vector>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace tg = tapegrad;
namespace fs = std::filesystem;
using Values = std::vector<double>;

namespace {

template <class T>
std::string bytes(std::initializer_list<T> values) {
  return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(T)};
}

std::string safetensors(const std::string& header, const std::string& data = "") {
  return bytes<std::uint64_t>({header.size()}) + header + data;
}

std::string entry(const std::string& dtype, const std::string& shape, const std::string& offsets) {
  return R"({"dtype":")" + dtype + R"(","shape":)" + shape + R"(,"data_offsets":)" + offsets + "}";
}

std::string npy(const std::string& descr, const std::string& fortran, const std::string& shape,
                const std::string& data = "") {
  const std::string header =
      "{'descr': " + descr + ", 'fortran_order': " + fortran + ", 'shape': " + shape + ", }\n";
  return "\x93NUMPY" + bytes<std::uint16_t>({1, static_cast<std::uint16_t>(header.size())}) +
         header + data;
}

// Saves 4 kB where a file may hold only 1 kB, as on a full disk.
void save_past_size_limit(const std::string& path, void (*on_limit)(int)) {
  struct Limit {
    explicit Limit(void (*handler)(int)) : before_handler(std::signal(SIGXFSZ, handler)) {
      getrlimit(RLIMIT_FSIZE, &before);
      const rlimit small = {1024, before.rlim_max};
      setrlimit(RLIMIT_FSIZE, &small);
    }
    ~Limit() {
      setrlimit(RLIMIT_FSIZE, &before);
      std::signal(SIGXFSZ, before_handler);
    }
    void (*before_handler)(int);
    rlimit before{};
  };
  const Limit limit(on_limit);
  tg::save_npy(tg::ones({1000}), path);
}

}  // namespace

TEST_CASE("every dtype, rank and layout survives both formats") {
  const Scratch scratch;
  const tg::StateDict state{
      {{"rank 0", tg::tensor(0.1, tg::float64)},
       {"empty", tg::zeros({2, 0, 3})},
       {"größe \"\\", tg::tensor({INT64_MAX, INT64_MIN}, tg::int64)},
       {"view", tg::arange(24, tg::float32).reshape({2, 3, 4}).transpose(0, 2).slice(0, 1, 4)}},
      {{"note", "[{,\n名"}}};
  tg::save(state, scratch.path());
  const tg::StateDict loaded = tg::load(scratch.path());
  CHECK(loaded.metadata.at("note") == state.metadata.at("note"));
  CHECK(loaded.metadata.at("tapegrad_format") == "1");
  for (const auto& [name, tensor] : state.tensors) {
    tg::save_npy(tensor, scratch.path());
    for (const tg::Tensor& copy : {loaded.tensors.at(name), tg::load_npy(scratch.path())}) {
      CHECK(copy.shape() == tensor.shape());
      CHECK(copy.dtype() == tensor.dtype());
      CHECK(copy.to_vector() == tensor.to_vector());
    }
  }
}

TEST_CASE("safetensors from other programs load, with narrow types widened") {
  const Scratch scratch;
  const std::string header = R"({"a":)" + entry("BF16", "[1]", "[10,12]") + R"(,"b":)" +
                             entry("F16", "[5]", "[0,10]") + R"(,"c":)" +
                             entry("I8", "[2]", "[12,14]") + R"(,"__metadata__":null}  )";
  const tg::StateDict state = tg::load(scratch.holding(safetensors(
      header, bytes<std::uint16_t>({0x3c00, 0xc100, 1, 0x7bff, 0xfc00, 0xc049, 0x7ff}))));
  CHECK(state.tensors.at("a").item() == -3.140625);
  CHECK(state.tensors.at("b").to_vector() == Values{1, -2.5, 0x1p-24, 65504, -HUGE_VAL});
  CHECK(state.tensors.at("c").to_vector() == Values{-1, 7});
}

TEST_CASE("npy files load in Fortran order, either byte order, and Python 2's spelling") {
  const Scratch scratch;
  const auto read = [&](const std::string& file) { return tg::load_npy(scratch.holding(file)); };
  const tg::Tensor fortran = read(npy("'<f4'", "True", "(2, 3)", bytes<float>({1, 4, 2, 5, 3, 6})));
  CHECK(fortran.shape() == tg::Shape{2, 3});
  CHECK(fortran.to_vector() == Values{1, 2, 3, 4, 5, 6});
  CHECK(read(npy("'>i2'", "False", "(2L,)", "\x01\x02\xff\xfe")).to_vector() == Values{258, -2});
  CHECK(read(npy("'|u1'", "False", "()", "\xff")).item() == 255);
}

TEST_CASE("a file cut short anywhere is an error") {
  const Scratch scratch;
  tg::save({{{"x", tg::ones({3})}}}, scratch.path("model"));
  tg::save_npy(tg::ones({3}), scratch.path("array"));
  for (std::string file = scratch.contents("model"); !file.empty();) {
    file.pop_back();
    CHECK_THROWS_WITH(tg::load(scratch.holding(file)), ContainsSubstring("truncated"));
  }
  for (std::string file = scratch.contents("array"); !file.empty();) {
    file.pop_back();
    CHECK_THROWS_WITH(tg::load_npy(scratch.holding(file)), ContainsSubstring("truncated"));
  }
}

TEST_CASE("an absurd safetensors file is an error that names the file and the cause") {
  const Scratch scratch;
  const auto check = [&](const std::string& file, const std::string& cause) {
    CHECK_THROWS_WITH(tg::load(scratch.holding(file)),
                      ContainsSubstring(cause) && ContainsSubstring(scratch.path()));
  };
  const auto one = [](const std::string& fields) {
    return safetensors(R"({"x":)" + fields + "}", "12345678");
  };
  check("a,b,c\n1,2,3\n", "not a safetensors file");
  check("PK\x03\x04 a zip archive", "torch.save");
  check(safetensors("{"), "damaged");
  check(safetensors("[]"), "not a JSON object");
  check(safetensors(std::string(1'000'001, '[')), "a header may have");
  check(safetensors(R"({"__metadata__":{"a":1}})"), "damaged");
  check(safetensors(R"({"__metadata__":{"tapegrad_format":"2"}})"), "version 2");
  check(one("3"), "damaged");
  check(one(entry("C64", "[1]", "[0,8]")), "dtype C64");
  check(one(entry("F32", "[-2]", "[0,8]")), "whole numbers");
  check(one(entry("F32", "[2.5]", "[0,8]")), "whole numbers");
  check(one(entry("F32", "[1,1,1,1,1,1,1,1,2]", "[0,8]")), "0 to 8");
  check(one(entry("F32", "[2]", "[0]")), "data_offsets");
  check(one(entry("F32", "[2]", "[4,12]")), "offsets are [4, 12]");
  check(one(entry("F32", "[1]", "[0,4]")), "belong to no tensor");
  check(one(entry("F32", "[1]", "[0,4]") + R"(,"y":)" + entry("F32", "[1]", "[0,4]")), "offsets");
  check(one(entry("F32", "[1000000000000]", "[0,4000000000000]")), "truncated");
  check(one(entry("F32", "[4611686018427387904]", "[0,0]")), "too large");
  check(one(entry("F32", "[4294967296,4294967296]", "[0,0]")), "4294967296");
  CHECK_THROWS_WITH(tg::load(scratch.path("absent")), ContainsSubstring("No such file"));
  CHECK_THROWS_WITH(tg::load(scratch.path("")), ContainsSubstring("folder"));
}

TEST_CASE("an absurd npy file is an error that names the cause") {
  const Scratch scratch;
  const auto check = [&](const std::string& file, const std::string& cause) {
    CHECK_THROWS_WITH(tg::load_npy(scratch.holding(file)), ContainsSubstring(cause));
  };
  check("a,b,c\n1,2,3\n", "not an .npy file");
  check("PK\x03\x04 a zip archive", ".npz");
  check("\x93NUMPY\x04 and so on", "version 4");
  check("\x93NUMPY\x02 and so on", "too long");
  check(npy("'|O'", "False", "(1,)"), "dtype '|O'");
  check(npy("[('a', '<f4')]", "False", "(1,)"), "fields");
  check(npy("'<f4'", "Maybe", "(1,)"), "Maybe");
  check(npy("'<f4'", "False", "(1.5,)"), "list of sizes");
  check(npy("'<f4'", "False", "(-1,)"), "-1");
  check(npy("'<f4'", "False", "(1,1,1,1,1,1,1,1,1)"), "too many");
  check(npy("'<f4'", "False", "(1000000000000,)"), "truncated");
  check(npy("'<f4'", "False", "(1,)", "12345"), "follow the array");
  check(npy("'<u8'", "False", "(1,)", std::string(8, '\xff')), "too large for int64");
}

TEST_CASE("a save that fails or is killed leaves the old file whole") {
  const Scratch scratch;
  const std::string path = scratch.holding("old");
  CHECK_THROWS_WITH(save_past_size_limit(path, SIG_IGN), ContainsSubstring("cannot write"));
  CHECK_THROWS_WITH(tg::save({.metadata = {{"latin-1", "\xe9"}}}, path),
                    ContainsSubstring("UTF-8"));
  CHECK_THROWS_AS(tg::save({{{"__metadata__", tg::ones({1})}}}, path), tg::Error);
  CHECK_THROWS_WITH(tg::write_file(scratch.path("a/b"), {"x"}), ContainsSubstring("No such file"));
  CHECK_THROWS_WITH(tg::write_file(scratch.path(""), {"x"}), ContainsSubstring("directory"));
  CHECK(std::distance(fs::directory_iterator(scratch.path("")), {}) == 1);

  const pid_t child = fork();
  if (child == 0) {
    save_past_size_limit(path, [](int /*signal*/) { std::raise(SIGKILL); });
    _exit(0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  CHECK(WIFSIGNALED(status));
  CHECK(scratch.contents() == "old");
}

TEST_CASE("a save follows a link and keeps the old permissions") {
  const Scratch scratch;
  const fs::perms owner_only = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(scratch.holding("old"), owner_only);
  fs::create_symlink("file", scratch.path("link"));
  tg::write_file(scratch.path("link"), {"n", "", "ew"});
  CHECK(scratch.contents() == "new");
  CHECK(fs::is_symlink(scratch.path("link")));
  CHECK(fs::status(scratch.path()).permissions() == owner_only);
}
