# Tests of tools/table, tools/model and the command, which exist only with their dependencies.
if(NOT TARGET tapegrad_command)
  return()
endif()
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
tapegrad_add_test(tables ${sources})
target_link_libraries(test_tables PRIVATE tapegrad::tools)
add_dependencies(test_tables tapegrad_command)
set_source_files_properties(command_test.cpp PROPERTIES
  COMPILE_DEFINITIONS TAPEGRAD_COMMAND="$<TARGET_FILE:tapegrad_command>")
