// Usage: speed THREADS [PART...]. Times each case whose name contains a PART, in microseconds.
// The variable WORKLOADS names a file to read in place of bench/workloads.txt.
#include <cstdio>
#include <cstdlib>

#include "cases.hpp"
#include "library.hpp"

int main(int argc, char** argv) {
  const int threads = argc < 2 ? 0 : std::atoi(argv[1]);
  if (threads < 1) {
    std::fputs("usage: speed THREADS [PART OF A CASE'S NAME...]\n", stderr);
    return 2;
  }
  tg::set_num_threads(threads);
  tg::manual_seed(0);
  std::printf("# %s\n", library_name().c_str());

  const Filter filter({argv + 2, argv + argc});
  const char* workloads = std::getenv("WORKLOADS");
  measure_memory(filter);
  time_training(filter, workloads != nullptr ? workloads : DEFAULT_WORKLOADS);
  time_ops(filter);
}
