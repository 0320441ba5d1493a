# Fails if the OBJECTS compiled for the instruction set ISA define a function that other objects may
# define too. The linker keeps any one copy, and a wide one would crash on an older CPU.
list(FILTER OBJECTS INCLUDE REGEX "\\.o$")  # not the precompiled header
execute_process(COMMAND ${NM} --demangle --defined-only ${OBJECTS}
  OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
if(NOT symbols MATCHES "kernels::${ISA}::")
  message(FATAL_ERROR "The ${ISA} objects define nothing in their own namespace.")
endif()

# A name that mentions the instruction set's own namespace or batch type exists nowhere else.
set(own_batch_avx2 "xsimd::fma[35]<xsimd::avx2>|xsimd::fma[35][ ,>]")
set(own_batch_avx512 "xsimd::avx512")
string(REGEX MATCHALL " W [^\n]*" weak_functions "${symbols}")
list(FILTER weak_functions EXCLUDE REGEX "kernels::${ISA}::|${own_batch_${ISA}}|__clang_call_terminate")
if(weak_functions)
  list(JOIN weak_functions "\n" lines)
  message(FATAL_ERROR "Compiled for ${ISA} but shared with other objects; inline them:\n${lines}")
endif()
