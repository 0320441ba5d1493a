# A quick seeded sample as a test, and the program behind `./dev accuracy`.
add_library(accuracy_measure STATIC reference.cpp measure.cpp subject.cpp)
target_link_libraries(accuracy_measure PUBLIC tapegrad::tapegrad)
target_compile_options(accuracy_measure PRIVATE -O1 -ffp-contract=off)

tapegrad_add_test(accuracy EACH_ISA accuracy_test.cpp)
target_link_libraries(test_accuracy PRIVATE accuracy_measure)

add_executable(accuracy_sweep EXCLUDE_FROM_ALL main.cpp sweep.cpp)
target_link_libraries(accuracy_sweep PRIVATE accuracy_measure)
target_compile_options(accuracy_sweep PRIVATE -O3 -fno-trapping-math)
