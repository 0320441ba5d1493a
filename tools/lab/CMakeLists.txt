# Toy problems and measurements, shared by the examples and the explorer.
add_library(tapegrad_lab STATIC probes.cpp problems.cpp show.cpp)
target_link_libraries(tapegrad_lab PUBLIC tapegrad_plot)
