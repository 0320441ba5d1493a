# One program for each source file here. The target example_xor builds examples/xor.
add_custom_target(examples)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)

find_package(ZLIB QUIET)
if(NOT ZLIB_FOUND)
  message(STATUS "zlib is not installed: leaving out the Fashion-MNIST example")
  list(FILTER sources EXCLUDE REGEX "fashion_mnist.cpp$")
endif()

foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(example_${name} ${source})
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(example_${name} PRIVATE tapegrad::tapegrad tapegrad_plot tapegrad_lab)
  add_dependencies(examples example_${name})
endforeach()

target_link_libraries(example_xtensor_interop PRIVATE xtl xtensor)
if(TARGET example_fashion_mnist)
  target_link_libraries(example_fashion_mnist PRIVATE ZLIB::ZLIB)
endif()
