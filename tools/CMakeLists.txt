# The library tapegrad::tools (tables and their models) and the `tapegrad` command.

# libcsv is under the LGPL, so only its shared library will do.
find_path(LIBCSV_INCLUDE_DIR csv.h)
find_library(LIBCSV_LIBRARY ${CMAKE_SHARED_LIBRARY_PREFIX}csv${CMAKE_SHARED_LIBRARY_SUFFIX})
find_path(UTF8PROC_INCLUDE_DIR utf8proc.h)
find_library(UTF8PROC_LIBRARY utf8proc)
find_package(Iconv QUIET)
if(NOT (LIBCSV_INCLUDE_DIR AND LIBCSV_LIBRARY AND UTF8PROC_INCLUDE_DIR AND UTF8PROC_LIBRARY AND Iconv_FOUND))
  message(STATUS "Skipping the tapegrad command, which needs libcsv, utf8proc and iconv "
                 "(on Debian: libcsv-dev libutf8proc-dev)")
  return()
endif()
tapegrad_require_headers(CLI11 CLI11::CLI11 CLIUtils/CLI11 v2.1.2 include)

file(GLOB sources CONFIGURE_DEPENDS table/*.cpp model/*.cpp)
add_library(tapegrad_tools ${sources})
add_library(tapegrad::tools ALIAS tapegrad_tools)
set_target_properties(tapegrad_tools PROPERTIES
  EXPORT_NAME tools
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
# NaN marks a missing cell, whatever flags a parent project has.
target_compile_options(tapegrad_tools PRIVATE -fno-fast-math -ffp-contract=off -fno-semantic-interposition)
target_include_directories(tapegrad_tools SYSTEM PRIVATE
  ${LIBCSV_INCLUDE_DIR} ${UTF8PROC_INCLUDE_DIR} ${Iconv_INCLUDE_DIRS})
# An installed package names the C libraries, and leaves their folders to its user's linker.
target_link_libraries(tapegrad_tools
  PUBLIC tapegrad::tapegrad $<BUILD_INTERFACE:tapegrad_tools_headers>
  PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
          $<BUILD_INTERFACE:${LIBCSV_LIBRARY}> $<INSTALL_INTERFACE:csv>
          $<BUILD_INTERFACE:${UTF8PROC_LIBRARY}> $<INSTALL_INTERFACE:utf8proc>
          $<BUILD_INTERFACE:Iconv::Iconv> $<INSTALL_INTERFACE:$<$<NOT:$<BOOL:${Iconv_IS_BUILT_IN}>>:iconv>>)

file(GLOB sources CONFIGURE_DEPENDS command/*.cpp)
add_executable(tapegrad_command ${sources})
set_target_properties(tapegrad_command PROPERTIES OUTPUT_NAME tapegrad)
target_link_libraries(tapegrad_command PRIVATE tapegrad_tools tapegrad_plot tapegrad_explorer CLI11::CLI11)
# Parsing arguments takes no time, and CLI11 compiles three times faster unoptimised.
set_source_files_properties(command/main.cpp PROPERTIES COMPILE_OPTIONS -O0)

if(TAPEGRAD_INSTALL)
  file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(tapegrad_command PROPERTIES INSTALL_RPATH $ORIGIN/${bin_to_lib})
  set_target_properties(tapegrad_tools PROPERTIES INSTALL_RPATH $ORIGIN)
  install(TARGETS tapegrad_command)
  install(TARGETS tapegrad_tools EXPORT tapegrad-targets)
  install(DIRECTORY table model
    DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/tapegrad/tools FILES_MATCHING PATTERN *.hpp)
endif()
