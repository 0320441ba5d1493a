// Prints the worst errors of the pointwise functions, and fails if one is out of bounds.
#include <tapegrad/tensor/isa.hpp>
#include <tapegrad/tensor/parallel.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "sweep.hpp"

namespace accuracy {
namespace {

namespace tg = tapegrad;

constexpr auto usage = R"(usage: accuracy_sweep [--stride N] [--samples N] [--table] [FUNCTION...]

Tries every float32 input of each activation, and samples float64, other parameters and the
elementary functions. Errors are in ULPs, and each instruction set gets a line.

  --stride N   sweep only one float32 input in N (default 1: all of them, in some minutes)
  --samples N  inputs in each sample (default 200000)
  --table      print the activations' samples and their true values, to score another library
)";

struct Options {
  int stride = 1;
  int samples = 200000;
  bool table = false;
  std::vector<std::string> names;
};

[[noreturn]] void reject(const std::string& argument) {
  std::fprintf(stderr, "accuracy_sweep: cannot use '%s'\n%s", argument.c_str(), usage);
  std::exit(2);
}

Options parse(const std::vector<std::string>& arguments) {
  Options options;
  std::vector<Case> known = activation_cases();
  for (const Case& which : elementary_cases()) known.push_back(which);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string& word = arguments[i];
    if ((word == "--stride" || word == "--samples") && i + 1 < arguments.size()) {
      const int number = std::atoi(arguments[++i].c_str());
      if (number < 1) reject(arguments[i]);
      (word == "--stride" ? options.stride : options.samples) = number;
    } else if (word == "--table") {
      options.table = true;
    } else if (std::any_of(known.begin(), known.end(), [&](auto& c) { return c.name == word; })) {
      options.names.push_back(word);
    } else {
      reject(word);
    }
  }
  return options;
}

std::vector<Case> chosen(std::vector<Case> cases, const Options& options) {
  const auto& names = options.names;
  std::erase_if(cases, [&](const Case& which) {
    return !names.empty() && std::find(names.begin(), names.end(), which.name) == names.end();
  });
  return cases;
}

std::vector<Errors> errors_on_each_isa(const Sample& sample) {
  std::vector<Errors> errors;
  for (int isa = 0; isa < isa_count(); ++isa) {
    use_isa(isa);
    errors.push_back(sample.errors());
  }
  return errors;
}

// Prints a line for each instruction set, and returns how many are out of bounds.
int report(const Case& which, DType dtype, const char* inputs, const std::vector<Errors>& errors) {
  int failures = 0;
  for (int isa = 0; isa < isa_count(); ++isa) {
    use_isa(isa);
    const auto& [value, slope] = errors[isa];
    const bool within = value.error <= value_bound && slope.error <= slope_bound;
    std::printf("%-28s %s %-7s %-8s value %4.2f at %-15.9g slope %4.2f at %-15.9g%s\n",
                label(which).c_str(), name_of(dtype), inputs, tg::isa().c_str(), value.error,
                value.x, slope.error, slope.x, within ? "" : " OUT OF BOUNDS");
    failures += within ? 0 : 1;
  }
  std::fflush(stdout);
  return failures;
}

int measure(const Options& options) {
  int failures = 0;
  const auto sample_each = [&](const std::vector<Case>& cases, DType dtype) {
    for (const Case& which : chosen(cases, options)) {
      const Sample sample(which, dtype, options.samples, 1);
      failures += report(which, dtype, "sample", errors_on_each_isa(sample));
    }
  };
  for (const Case& which : chosen(activation_cases(), options)) {
    const char* inputs = options.stride == 1 ? "all" : "strided";
    failures += report(which, tg::float32, inputs, sweep_float32(which, options.stride));
  }
  sample_each(activation_cases(), tg::float64);
  for (const DType dtype : {tg::float32, tg::float64}) {
    sample_each(odd_parameter_cases(dtype), dtype);
    sample_each(elementary_cases(), dtype);
  }
  std::printf("%d out of bounds (value %g ULP, slope %g)\n", failures, value_bound, slope_bound);
  return failures == 0 ? 0 : 1;
}

// Columns: name, dtype, x, value, slope, the slope's floor. Each truth is the sum of two columns.
void print_table(const Options& options) {
  const auto print = [](Quad truth) {
    const auto high = static_cast<double>(truth);
    std::printf(" %.17g %.17g", high, static_cast<double>(truth - high));
  };
  for (const Case& which : chosen(activation_cases(), options)) {
    for (const DType dtype : {tg::float32, tg::float64}) {
      const Sample sample(which, dtype, options.samples, 1);
      for (std::size_t i = 0; i < sample.xs.size(); ++i) {
        std::printf("%s %s %.17g", which.name.c_str(), name_of(dtype), sample.xs[i]);
        print(sample.truths[i].value);
        print(sample.truths[i].slope);
        std::printf(" %g\n", slope_floor(which, sample.xs[i]));
      }
    }
  }
}

}  // namespace
}  // namespace accuracy

int main(int argc, char** argv) {
  tapegrad::set_num_threads(1);
  const accuracy::Options options = accuracy::parse({argv + 1, argv + argc});
  if (!options.table) return accuracy::measure(options);
  accuracy::print_table(options);
  return 0;
}
