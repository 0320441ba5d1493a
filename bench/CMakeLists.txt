# The benchmark programs, which `./dev bench` builds and runs.
set(TAPEGRAD_LIBTORCH "" CACHE PATH "The folder with LibTorch's include/ and lib/, to time it too")
add_custom_target(bench)

function(tapegrad_add_speed_program name)
  add_executable(${name} EXCLUDE_FROM_ALL speed.cpp training.cpp ops.cpp)
  target_compile_definitions(${name} PRIVATE DEFAULT_WORKLOADS="${CMAKE_CURRENT_SOURCE_DIR}/workloads.txt")
  target_compile_options(${name} PRIVATE -O2)
  add_dependencies(bench ${name})
endfunction()

tapegrad_add_speed_program(speed)
target_link_libraries(speed PRIVATE tapegrad::tapegrad)

if(TAPEGRAD_LIBTORCH)
  tapegrad_add_speed_program(speed_libtorch)
  target_compile_definitions(speed_libtorch PRIVATE WITH_LIBTORCH)
  target_include_directories(speed_libtorch SYSTEM PRIVATE
    ${TAPEGRAD_LIBTORCH}/include ${TAPEGRAD_LIBTORCH}/include/torch/csrc/api/include)
  target_link_directories(speed_libtorch PRIVATE ${TAPEGRAD_LIBTORCH}/lib)
  target_link_libraries(speed_libtorch PRIVATE torch torch_cpu c10)
  # LibTorch's headers take half a minute to compile, so they are read once.
  set_target_properties(speed_libtorch PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD ON)
endif()

foreach(isa IN LISTS instruction_sets)
  add_executable(peak_${isa} EXCLUDE_FROM_ALL peak.cpp)
  target_link_libraries(peak_${isa} PRIVATE xsimd)
  target_compile_options(peak_${isa} PRIVATE -O2 -ffp-contract=fast ${${isa}_flags})
  add_dependencies(bench peak_${isa})
endforeach()
