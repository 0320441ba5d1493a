// Any bytes as a table: reading, encoding and predicting may throw tg::Error, and nothing else.
#include <tapegrad/tapegrad.hpp>
#include <tapegrad/tools/model/dataset.hpp>

#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <sstream>

#include "reader.hpp"

namespace tg = tapegrad;
using namespace tapegrad::tools;

namespace {

/// The first byte picks the options, so that a mutation of it tries the same table another way.
TableOptions options_from(std::uint8_t bits) {
  TableOptions options{.target = "y", .task = static_cast<Task>(bits % 4 % 3)};
  if ((bits & 0x04) != 0) options.read.decimal = (bits & 0x08) != 0 ? ',' : '.';
  if ((bits & 0x10) != 0) options.read.encoding = (bits & 0x08) != 0 ? "utf-16" : "shift_jis";
  if ((bits & 0x80) != 0) ((bits & 0x08) != 0 ? options.numeric : options.categorical) = {"a"};
  return options;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;
  const TableOptions options = options_from(data[0]);
  return fuzz_reader(data + 1, size - 1, [&](const std::string& path) {
    tg::manual_seed(0);
    const Dataset dataset(read_table(path, options), 0.15);
    for (const Rows rows : {Rows(dataset.training_rows()), Rows(dataset.validation_rows())}) {
      for (const double x : dataset.x(rows).to_vector()) {
        if (!std::isfinite(x)) std::abort();
      }
    }
    std::ostringstream out;
    dataset.new_model({{2}, "relu"}).write_predictions(path, out, options.read, {"y"});
  });
}
