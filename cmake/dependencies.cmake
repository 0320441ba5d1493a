# Finds each dependency: the installed package if there is one, else a pinned download.
include(FetchContent)

# Provides `target` from a header-only package. A download is never configured, so it adds no
# options, tests or install rules to this build.
function(tapegrad_require_headers package target repository tag include_folder)
  if(NOT TARGET ${target})
    find_package(${package} CONFIG QUIET)
  endif()
  if(TARGET ${target})
    return()
  endif()
  message(STATUS "${package} is not installed: fetching ${repository} ${tag}")
  string(TOLOWER ${package} name)
  FetchContent_Declare(${name}
    GIT_REPOSITORY https://github.com/${repository}.git GIT_TAG ${tag} GIT_SHALLOW ON
    SOURCE_SUBDIR not-configured)
  FetchContent_MakeAvailable(${name})
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${${name}_SOURCE_DIR}/${include_folder})
endfunction()

tapegrad_require_headers(xsimd xsimd xtensor-stack/xsimd 13.2.0 include)
tapegrad_require_headers(xtl xtl xtensor-stack/xtl 0.8.2 include)
tapegrad_require_headers(xtensor xtensor xtensor-stack/xtensor 0.27.1 include)
tapegrad_require_headers(nlohmann_json nlohmann_json::nlohmann_json nlohmann/json v3.11.2 include)

find_package(Threads REQUIRED)
if(TAPEGRAD_OPENMP)
  find_package(OpenMP COMPONENTS CXX)
  if(NOT OpenMP_CXX_FOUND)
    message(FATAL_ERROR "This compiler has no OpenMP. Install it (libomp, for Clang), "
                        "or build for one thread with -DTAPEGRAD_OPENMP=OFF.")
  endif()
endif()
