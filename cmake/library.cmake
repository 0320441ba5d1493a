# The target tapegrad::tapegrad: four layers, and the kernels once for each instruction set.

add_library(tapegrad)
add_library(tapegrad::tapegrad ALIAS tapegrad)
set_target_properties(tapegrad PROPERTIES
  LINKER_LANGUAGE CXX
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(tapegrad PUBLIC cxx_std_20)
set(runtime Threads::Threads $<$<BOOL:${TAPEGRAD_OPENMP}>:OpenMP::OpenMP_CXX>)
target_link_libraries(tapegrad PUBLIC ${runtime})

# Each layer has its own include root, which holds one link: tapegrad/<layer>. A layer is given
# only the roots of those below it, so an upward include fails to compile.
set(layers tensor autograd optim nn)
set(roots ${PROJECT_BINARY_DIR}/include)
function(tapegrad_add_include_root folder)
  file(MAKE_DIRECTORY ${roots}/${folder}/tapegrad)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${roots}/${folder}/tapegrad/${folder} SYMBOLIC)
endfunction()
foreach(layer IN LISTS layers)
  tapegrad_add_include_root(${layer})
  target_include_directories(tapegrad INTERFACE $<BUILD_INTERFACE:${roots}/${layer}>)
endforeach()

# Compiles `SOURCES` into the library, with the headers of `LAYERS` in reach.
function(tapegrad_add_part name)
  cmake_parse_arguments(PARSE_ARGV 1 part "" "" "LAYERS;SOURCES")
  add_library(${name} OBJECT ${part_SOURCES})
  list(TRANSFORM part_LAYERS PREPEND ${roots}/)
  target_include_directories(${name} PRIVATE ${part_LAYERS})
  target_link_libraries(${name} PRIVATE ${runtime} xsimd xtl xtensor nlohmann_json::nlohmann_json)
  # Only when asked for: position-independent code reaches thread-local variables through a call.
  if(BUILD_SHARED_LIBS)
    set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endif()
  target_compile_options(${name} PRIVATE
    # A parent project that names no build type still gets a fast library.
    $<$<STREQUAL:$<CONFIG>,>:-O2>
    # Arithmetic happens as written, whatever flags a parent project has.
    -fno-fast-math -ffp-contract=off -fno-math-errno
    # Pairing up scalar loads and stores only stalls the CPU, and GCC 12 drops roundings as it does so.
    -fno-tree-slp-vectorize
    # The speed of small ops otherwise varies with where the linker happens to put them.
    -falign-functions=64
    # In a shared library too, calls within a file are direct and may be inlined.
    -fno-semantic-interposition -fvisibility-inlines-hidden
    $<$<NOT:$<BOOL:${TAPEGRAD_OPENMP}>>:-Wno-unknown-pragmas>)
  target_sources(tapegrad PRIVATE $<TARGET_OBJECTS:${name}>)
endfunction()

file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS tensor/kernels/*.cpp)
set(layers_in_reach "")
foreach(layer IN LISTS layers)
  list(APPEND layers_in_reach ${layer})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/*.cpp)
  list(REMOVE_ITEM sources ${kernel_sources})
  tapegrad_add_part(tapegrad_${layer} LAYERS ${layers_in_reach} SOURCES ${sources})
endforeach()

include(CheckCXXSymbolExists)
check_cxx_symbol_exists(__x86_64__ "" TAPEGRAD_X86_64)
set(instruction_sets baseline)
if(TAPEGRAD_X86_64)
  list(APPEND instruction_sets avx2 avx512)
  set(baseline_flags -O2)  # few CPUs run these kernels, but every program carries them
endif()
set(avx2_flags -mavx2 -mfma)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # Interleaves independent chains of arithmetic, as Clang does unasked.
  list(APPEND avx2_flags -fschedule-insns -fsched-pressure)
endif()
set(avx512_flags ${avx2_flags} -mavx512f -mavx512cd -mavx512dq -mavx512bw -mavx512vl)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 warns about the undefined operands inside its own AVX-512 intrinsics.
  list(APPEND avx512_flags -Wno-maybe-uninitialized -Wno-uninitialized)
endif()
foreach(isa IN LISTS instruction_sets)
  tapegrad_add_part(tapegrad_${isa} LAYERS tensor SOURCES ${kernel_sources})
  target_compile_definitions(tapegrad_${isa} PRIVATE TAPEGRAD_TARGET=${isa})
  # Kernels depend on inlining (see TAPEGRAD_KERNEL), so they are optimised in every build.
  target_compile_options(tapegrad_${isa} PRIVATE ${${isa}_flags} $<$<NOT:$<CONFIG:Release>>:-O2>)
endforeach()

# Reading these headers once saves a quarter of a first build. A compiler cache does better without.
if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
  target_precompile_headers(tapegrad_tensor PRIVATE
    <algorithm> <atomic> <cmath> <functional> <locale> <map> <memory> <span> <sstream> <vector>)
  foreach(layer autograd optim nn)
    target_precompile_headers(tapegrad_${layer} REUSE_FROM tapegrad_tensor)
  endforeach()
  foreach(isa IN LISTS instruction_sets)
    target_precompile_headers(tapegrad_${isa} PRIVATE <xsimd/xsimd.hpp>)
  endforeach()
endif()

# Editors and clang-tidy read each kernel once.
if(TARGET tapegrad_avx2)
  set_target_properties(tapegrad_baseline tapegrad_avx512 PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endif()

# <tapegrad/tapegrad.hpp> includes each header at the top of a layer that needs no other library.
set(TAPEGRAD_INCLUDES "")
foreach(layer IN LISTS layers)
  file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${layer}/*.hpp)
  foreach(header IN LISTS headers)
    file(STRINGS ${header} heavy REGEX
      "#include <(xtensor|xsimd|nlohmann|tapegrad/tensor/(kernels|formulas)/|.*/xtensor)")
    if(NOT heavy)
      string(APPEND TAPEGRAD_INCLUDES "#include <tapegrad/${header}>\n")
    endif()
  endforeach()
endforeach()
configure_file(cmake/tapegrad.hpp.in ${roots}/generated/tapegrad/tapegrad.hpp @ONLY)
configure_file(cmake/version.hpp.in ${roots}/generated/tapegrad/version.hpp @ONLY)
target_include_directories(tapegrad INTERFACE $<BUILD_INTERFACE:${roots}/generated>)
