"""Runs the timing programs, pinned to cores and in interleaved rounds."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path

Figures = dict[str, float]  # by the name of the case

HERE = Path(__file__).parent
OURS = "tapegrad"
LIBTORCH = "LibTorch"
JAX = "JAX"

# Holds tapegrad, and each library that LibTorch calls, to AVX2.
AVX2_ONLY = {
    "TAPEGRAD_ISA": "avx2",
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
}


def separate_cores() -> list[int]:
    """The CPUs that this process may use, without the second thread of any core."""
    cores: dict[str, int] = {}
    for cpu in sorted(os.sched_getaffinity(0)):
        siblings = Path(f"/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list")
        cores.setdefault(siblings.read_text(), cpu)
    allowed = sorted(os.sched_getaffinity(0))
    return list(cores.values()) if len(cores) > 1 else allowed


@dataclass
class Bench:
    """The programs in one build folder, and the peers that are installed."""

    build: Path
    rounds: int
    libtorch: Path | None
    jax_python: Path | None
    cpus: list[int] = field(default_factory=separate_cores)
    versions: dict[str, str] = field(default_factory=dict)

    def libraries(self, *, with_jax: bool = False) -> list[str]:
        present = {OURS: True, LIBTORCH: self.libtorch, JAX: with_jax and self.jax_python}
        return [library for library, found in present.items() if found]

    def pinned(self, cores: int, *command: object) -> list[str]:
        return ["taskset", "-c", ",".join(map(str, self.cpus[:cores])), *map(str, command)]

    def start(
        self, library: str, parts: list[str], threads: int, cores: int, *, avx2: bool = False
    ) -> subprocess.Popen[str]:
        if library == JAX:  # it takes one thread for each core that it may use
            command = self.pinned(cores, self.jax_python, HERE / "jax_speed.py", *parts)
        else:
            program = self.libtorch if library == LIBTORCH else self.build / "bench/speed"
            command = self.pinned(cores, program, threads, *parts)
        # The cache spares later rounds from compiling JAX's loops again; compiling is never timed.
        environment = os.environ | {
            "JAX_COMPILATION_CACHE_DIR": str(self.build / "bench/jax_cache"),
            "JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS": "0",
        }
        if avx2:
            environment |= AVX2_ONLY
        return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment)

    def finish(self, process: subprocess.Popen[str]) -> Figures:
        output, _ = process.communicate()
        if process.returncode != 0:
            sys.exit(f"bench: {process.args!r} ended with status {process.returncode}")
        figures = {}
        for line in output.splitlines():
            name, rest = line.split(" ", 1)
            if name == "#":
                self.versions.setdefault(rest.split()[0], rest)
            else:
                figures[name] = float(rest)
        return figures

    def once(self, library: str, case: str, threads: int = 1, cores: int = 1) -> float:
        return self.finish(self.start(library, [case], threads, cores))[case]

    def best(
        self, libraries: list[str], parts: list[str], cores: int = 1, *, avx2: bool = False
    ) -> dict[str, Figures]:
        """Each library's least time for each case. They take turns, so drift hits all alike."""
        print(f"timing {' '.join(parts)} on {cores} core(s)", file=sys.stderr)
        best: dict[str, Figures] = {library: {} for library in libraries}
        for _ in range(self.rounds):
            for library in libraries:
                process = self.start(library, parts, cores, cores, avx2=avx2)
                for case, figure in self.finish(process).items():
                    best[library][case] = min(figure, best[library].get(case, figure))
        return best

    def isa(self) -> str:
        """The instruction set that tapegrad chose, known once it has run."""
        return self.versions[OURS].split()[-1]

    def peak(self, isa: str) -> float:
        """One core's FMA peak in GFLOP/s."""
        command = self.pinned(1, self.build / f"bench/peak_{isa}")
        return self.finish(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))["peak"]

    def compile_seconds(self) -> float:
        """The time to compile a user's XOR program at -O2."""
        roots = [f"-I{root}" for root in (self.build / "include").iterdir()]
        compiler = os.environ.get("CXX", "c++")
        source = HERE.parent / "tests/package/xor.cpp"
        command = self.pinned(
            1, compiler, "-std=c++20", "-O2", *roots, "-c", source, "-o", os.devnull
        )
        seconds = []
        for _ in range(self.rounds):
            start = time.perf_counter()
            subprocess.run(command, check=True)
            seconds.append(time.perf_counter() - start)
        return min(seconds)
