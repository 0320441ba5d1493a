# shellcheck shell=bash
# Part of ./dev: installs what is missing, and calls CMake.

jobs=${JOBS:-$(getconf _NPROCESSORS_ONLN)}

have() { command -v "$1" >/dev/null; }
die() {
  echo "dev: $*" >&2
  exit 1
}
as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Installs packages, given by their Debian names.
install_packages() {
  local install names=" $* "
  if have apt-get; then
    install=(env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends)
  elif have dnf; then
    install=(dnf install -y) names=${names/ g++ / gcc-c++ }
  elif have pacman; then
    install=(pacman -S --needed --noconfirm) names=${names/ g++ / gcc } names=${names/-build/}
  else
    die "please install what Debian calls: $*"
  fi
  echo "dev: installing what is missing:$names" >&2
  if have apt-get; then as_root apt-get update -qq >&2 || echo "dev: using the old package list" >&2; fi
  # shellcheck disable=SC2086
  as_root "${install[@]}" $names >&2
}

# Whether a header, or a folder of them, is in the compiler's or CMake's search path.
have_header() {
  local folder prefixes=${CMAKE_PREFIX_PATH:+$CMAKE_PREFIX_PATH:}
  for folder in ${prefixes//://include } $("${CXX:-c++}" -E -v -x c++ /dev/null 2>&1 | grep '^ /[^ ]*$'); do
    [[ ! -e $folder/$1 ]] || return 0
  done
  return 1
}

# Each argument is PROGRAM, PROGRAM:PACKAGE or <HEADER>:PACKAGE. Only Debian's names for libraries
# are known here; on other systems CMake fetches those that the library needs.
need() {
  local item what missing=()
  for item; do
    what=${item%:*}
    if [[ $what == \<* ]]; then
      ! have apt-get || have_header "${what//[<>]/}" || missing+=("${item#*:}")
    else
      have "$what" || missing+=("${item#*:}")
    fi
  done
  ((${#missing[@]} == 0)) || install_packages "${missing[@]}"
}

need_library() {
  need "${CXX:-c++}:g++" cmake ninja:ninja-build git '<xsimd>:libxsimd-dev' '<xtensor>:libxtensor-dev' \
    '<nlohmann>:nlohmann-json3-dev' '<catch2>:catch2' '<CLI>:libcli11-dev' "$@"
}

need_everything() {
  need_library '<csv.h>:libcsv-dev' '<utf8proc.h>:libutf8proc-dev' '<zlib.h>:zlib1g-dev' "$@"
}

need_clang() {
  need clang++:clang llvm-symbolizer:llvm
  CXX=clang++ need '<omp.h>:libomp-dev' '<sanitizer/asan_interface.h>:libclang-rt-dev'
}

# conda_environment FOLDER PACKAGE...
conda_environment() {
  [[ ! -d $1/conda-meta ]] || return 0
  have micromamba || die "this needs micromamba, to install from conda-forge: ${*:2}"
  echo "dev: installing from conda-forge into $1: ${*:2}" >&2
  micromamba create -y -q -p "$PWD/$1" -c conda-forge "${@:2}" >&2
}

# Debian 12 has no ruff.
need_python_linters() {
  if have ruff && have mypy; then return; fi
  conda_environment build-linters ruff mypy
  PATH=$PATH:$PWD/build-linters/bin
}

# configure FOLDER [CMAKE OPTION...]
configure() {
  # shellcheck disable=SC2086
  CMAKE_GENERATOR=Ninja cmake -S . -B "$1" --log-level=NOTICE ${CMAKE_ARGS:-} "${@:2}"
}

# build FOLDER TARGET...
build() { cmake --build "$1" --parallel "$jobs" --target "${@:2}"; }

# run_tests FOLDER [CTEST OPTION...]
run_tests() { ctest --test-dir "$1" --parallel "$jobs" --output-on-failure --no-tests=error "${@:2}"; }
