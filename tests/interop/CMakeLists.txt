# tapegrad's side of `./dev interop`, which needs PyTorch and so is not a CTest test.
add_executable(interop_partner EXCLUDE_FROM_ALL partner.cpp)
target_link_libraries(interop_partner PRIVATE tapegrad::tapegrad)
