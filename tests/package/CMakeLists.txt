# A user's project. It finds an installed tapegrad, or fetches it if TAPEGRAD_GIT_URL is set.
cmake_minimum_required(VERSION 3.21)
project(user LANGUAGES CXX)

# Everything that a subproject could change behind its parent's back.
function(read_settings out)
  get_directory_property(options COMPILE_OPTIONS)
  get_directory_property(definitions COMPILE_DEFINITIONS)
  get_directory_property(includes INCLUDE_DIRECTORIES)
  set(settings "${options}|${definitions}|${includes}")
  foreach(name BUILD_SHARED_LIBS BUILD_TESTING CMAKE_BUILD_TYPE CMAKE_CXX_EXTENSIONS CMAKE_CXX_FLAGS
      CMAKE_CXX_FLAGS_RELEASE CMAKE_CXX_STANDARD CMAKE_EXE_LINKER_FLAGS CMAKE_EXPORT_COMPILE_COMMANDS
      CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_PREFIX CMAKE_MODULE_PATH CMAKE_POSITION_INDEPENDENT_CODE)
    string(APPEND settings "|${name}=${${name}}")
  endforeach()
  set(${out} "${settings}" PARENT_SCOPE)
endfunction()

read_settings(before)
if(TAPEGRAD_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(tapegrad GIT_REPOSITORY ${TAPEGRAD_GIT_URL} GIT_TAG ${TAPEGRAD_GIT_TAG})
  FetchContent_MakeAvailable(tapegrad)
  get_directory_property(extras DIRECTORY ${tapegrad_SOURCE_DIR} SUBDIRECTORIES)
  if(extras)
    message(FATAL_ERROR "As a subproject, tapegrad builds more than the library: ${extras}")
  endif()
else()
  find_package(tapegrad 0.1 REQUIRED)
endif()
read_settings(after)
if(NOT before STREQUAL after)
  message(FATAL_ERROR "tapegrad changed its parent's settings:\n${before}\n${after}")
endif()

foreach(program xor numbers)
  add_executable(${program} ${program}.cpp)
  target_link_libraries(${program} PRIVATE tapegrad::tapegrad)
endforeach()

if(NOT TAPEGRAD_GIT_URL)
  add_executable(predict predict.cpp)
  target_link_libraries(predict PRIVATE tapegrad::tools)
endif()
