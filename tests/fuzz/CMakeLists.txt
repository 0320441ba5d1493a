# One libFuzzer program for each file reader. `./dev fuzz` builds and runs them.
option(TAPEGRAD_FUZZ "Link the fuzzers, which need Clang" OFF)

file(GLOB sources CONFIGURE_DEPENDS *_fuzz.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM stem)
  string(REGEX REPLACE "(.*)_fuzz" "fuzz_\\1" name ${stem})
  if(TAPEGRAD_FUZZ)
    add_executable(${name} ${source})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name} OBJECT EXCLUDE_FROM_ALL ${source})  # for editors and clang-tidy
  endif()
  target_include_directories(${name} PRIVATE ..)
  target_link_libraries(${name} PRIVATE tapegrad::tapegrad $<TARGET_NAME_IF_EXISTS:tapegrad_tools>)
endforeach()
