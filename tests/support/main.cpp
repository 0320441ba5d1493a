// The main() of every test program.
#include <tapegrad/tensor/isa.hpp>

#include <cstdio>
#include <cstdlib>

#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

int main(int argc, char** argv) {
  constexpr int skipped = 77;  // CTest's SKIP_RETURN_CODE
  const char* wanted = std::getenv("TAPEGRAD_ISA");
  if (wanted != nullptr && tapegrad::isa() != wanted) {
    std::printf("Skipped: this CPU has no %s.\n", wanted);
    return skipped;
  }
  return Catch::Session().run(argc, argv);
}
