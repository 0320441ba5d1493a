# Charts for a terminal and for SVG files, shared by the examples and the command.
add_library(tapegrad_plot STATIC layout.cpp plot.cpp svg.cpp text.cpp)
target_link_libraries(tapegrad_plot PUBLIC tapegrad::tapegrad tapegrad_tools_headers)
