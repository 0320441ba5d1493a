// Printing and saving an example's charts.
#include <tapegrad/tensor/error.hpp>
#include <tapegrad/tools/lab/show.hpp>

#include <iostream>
#include <string_view>

namespace tapegrad::lab {

int show(const std::vector<plot::Chart>& charts, int argc, char** argv) {
  for (const plot::Chart& chart : charts) std::cout << '\n' << chart;
  if (argc < 2) return 0;
  if (argc > 2 || !std::string_view(argv[1]).ends_with(".svg")) {
    std::cerr << "usage: " << argv[0] << " [PICTURE.svg]\n";
    return 2;
  }
  try {
    plot::save_svg(charts, argv[1]);
  } catch (const Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
  return 0;
}

}  // namespace tapegrad::lab
