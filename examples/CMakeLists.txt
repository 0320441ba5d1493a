# One program for each source file here. The target example_xor builds examples/xor.
add_custom_target(examples)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(example_${name} ${source})
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(example_${name} PRIVATE
    tapegrad::tapegrad tapegrad_plot $<TARGET_NAME_IF_EXISTS:tapegrad_lab>)
  add_dependencies(examples example_${name})
endforeach()
