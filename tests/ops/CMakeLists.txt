file(GLOB sources CONFIGURE_DEPENDS *_test.cpp *_rows.cpp)
tapegrad_add_test(ops EACH_ISA ${sources} expressions.cpp reference.cpp table.cpp)
# Unoptimised, xtensor takes minutes over the large cases.
set_source_files_properties(reference.cpp PROPERTIES COMPILE_OPTIONS -O1)

add_executable(checker_trial EXCLUDE_FROM_ALL checker_trial.cpp expressions.cpp)
target_link_libraries(checker_trial PRIVATE tapegrad::tapegrad)
