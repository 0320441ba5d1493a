# shellcheck shell=bash
# Part of ./dev: the core tests on other toolchains and CPUs. Each has its own build folder.

# test_core FOLDER [CMAKE OPTION...]
test_core() {
  configure "$1" -DTAPEGRAD_WERROR=ON -DTAPEGRAD_TOOLS=OFF "${@:2}"
  build "$1" core_tests
  run_tests "$1" -L core
}

machine_clang() {
  need_clang
  CXX=clang++ test_core build-clang
}

machine_shared() { test_core build-shared -DBUILD_SHARED_LIBS=ON; }

machine_serial() { test_core build-serial -DTAPEGRAD_OPENMP=OFF; }

# The current xtensor, xsimd and Catch2.
machine_conda() {
  conda_environment build-conda/packages xtensor xsimd catch2
  # conda-forge's Catch2 needs the newer C++ runtime that comes with it.
  test_core build-conda -DCMAKE_PREFIX_PATH="$PWD/build-conda/packages" \
    -DCMAKE_CXX_STANDARD_LIBRARIES="$PWD/build-conda/packages/lib/libstdc++.so.6"
}

# The ordinary build, on a CPU without AVX and on one with AVX2 but no AVX-512.
machine_old-x86() {
  local cpu suite
  need qemu-x86_64:qemu-user
  dev_build core_tests
  for cpu in Nehalem Haswell; do
    for suite in test_tensor test_autograd test_nn test_optim accuracy/test_accuracy; do
      echo "$suite on $cpu"
      qemu-x86_64 -cpu "$cpu,check=off" "build/tests/$suite"
    done
  done
}

machine_aarch64() {
  need qemu-aarch64:qemu-user aarch64-linux-gnu-g++:g++-aarch64-linux-gnu
  # The dependencies are headers only, so the host's packages serve.
  CXX=aarch64-linux-gnu-g++ test_core build-aarch64 \
    -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
    -DCMAKE_PREFIX_PATH="/usr/lib/$(c++ -dumpmachine)/cmake" \
    -DCMAKE_CROSSCOMPILING_EMULATOR="qemu-aarch64;-L;/usr/aarch64-linux-gnu"
}

# The README's two commands on the last commit, in a Debian 12 root that has only git.
# DEBIAN_MIRROR names another mirror.
machine_debian() {
  local root=$PWD/build-debian
  [[ -x /usr/sbin/debootstrap ]] || install_packages debootstrap
  as_root rm -rf --one-file-system "$root"
  as_root debootstrap --variant=minbase --include=git bookworm "$root" ${DEBIAN_MIRROR:+"$DEBIAN_MIRROR"}
  as_root git clone --quiet . "$root/tapegrad"
  as_root chroot "$root" env -u CXX -u CMAKE_ARGS -u CMAKE_PREFIX_PATH \
    -u CMAKE_CXX_COMPILER_LAUNCHER PATH=/usr/sbin:/usr/bin:/sbin:/bin \
    bash -c 'cd /tapegrad && ./dev demo && ./dev test'
}

dev_machine() {
  declare -F "machine_${1:-}" >/dev/null || { usage >&2 && die "there is no machine '${1:-}'"; }
  need_library
  "machine_$1"
}
