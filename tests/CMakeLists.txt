# One program for each folder here: the target test_nn builds tests/nn/*.cpp.
tapegrad_require_headers(Catch2 Catch2::Catch2 catchorg/Catch2 v2.13.10 single_include)

# The work is done in the library, and tests compile several times faster unoptimised.
add_compile_options(-O0)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${sources})
file(CONFIGURE OUTPUT generated/support/source_dir.hpp
  CONTENT "#define TAPEGRAD_SOURCE_DIR \"${PROJECT_SOURCE_DIR}\"\n")
target_include_directories(test_support PUBLIC . ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(test_support PUBLIC
  tapegrad::tapegrad Catch2::Catch2 xtl xtensor nlohmann_json::nlohmann_json)

# Builds test_<name> from the sources that follow the name. EACH_ISA marks a test of the core: CTest
# runs it once on each instruction set, and skips those that the CPU lacks.
add_custom_target(core_tests)
function(tapegrad_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test EACH_ISA "" "")
  add_executable(test_${name} ${test_UNPARSED_ARGUMENTS})
  target_link_libraries(test_${name} PRIVATE test_support)
  if(NOT test_EACH_ISA)
    add_test(NAME ${name} COMMAND test_${name})
    set_tests_properties(${name} PROPERTIES LABELS ${name})
    return()
  endif()
  add_dependencies(core_tests test_${name})
  foreach(isa IN LISTS instruction_sets)
    add_test(NAME ${name}/${isa} COMMAND test_${name})
    set_tests_properties(${name}/${isa} PROPERTIES
      LABELS core ENVIRONMENT TAPEGRAD_ISA=${isa} SKIP_RETURN_CODE 77)
  endforeach()
endfunction()

file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
list(REMOVE_ITEM folders support package)
foreach(folder IN LISTS folders)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  elseif(sources AND folder IN_LIST layers)
    tapegrad_add_test(${folder} EACH_ISA ${sources})
  elseif(sources AND (TAPEGRAD_TOOLS OR NOT folder STREQUAL tools))
    tapegrad_add_test(${folder} ${sources})
  endif()
endforeach()

if(TAPEGRAD_TOOLS)
  target_link_libraries(test_tools PRIVATE tapegrad_plot tapegrad_explorer)
endif()
target_link_libraries(test_examples PRIVATE tapegrad_plot tapegrad_lab)
target_include_directories(test_examples PRIVATE ${PROJECT_SOURCE_DIR})

foreach(isa avx2 avx512)
  if(TARGET tapegrad_${isa})
    add_test(NAME kernel_symbols/${isa} COMMAND ${CMAKE_COMMAND}
      -DNM=${CMAKE_NM} -DISA=${isa} "-DOBJECTS=$<TARGET_OBJECTS:tapegrad_${isa}>"
      -P ${CMAKE_CURRENT_SOURCE_DIR}/kernel_symbols.cmake)
    set_tests_properties(kernel_symbols/${isa} PROPERTIES LABELS core)
  endif()
endforeach()

# These examples are whole in one file, and are checked by what they print or return.
add_test(NAME examples/differential_equation COMMAND example_differential_equation)
add_test(NAME examples/custom_op COMMAND example_custom_op)
set_tests_properties(examples/custom_op PROPERTIES PASS_REGULAR_EXPRESSION
  "fail at order 1.*gives 0.5 times the slope.*Mended:.gradcheck: pass to order 3")

# package/ is a project of its own. This target only shows its sources to editors and clang-tidy.
if(TARGET tapegrad_tools)
  file(GLOB sources CONFIGURE_DEPENDS package/*.cpp)
  add_library(package_sources OBJECT EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(package_sources PRIVATE tapegrad::tools)
endif()
