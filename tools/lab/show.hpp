// The end of an example: its charts in the terminal, and in a file if one is asked for.
#pragma once

#include <tapegrad/tools/plot/plot.hpp>

#include <vector>

namespace tapegrad::lab {

/// Prints the charts, and saves them if `main` was given a path ending in .svg. Returns its status.
[[nodiscard]] int show(const std::vector<plot::Chart>& charts, int argc, char** argv);

}  // namespace tapegrad::lab
