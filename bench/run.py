"""Times tapegrad beside its peers, and prints Markdown tables. `./dev bench` calls this."""

import argparse
import math
import os
import platform
import re
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean, geometric_mean, median

from measure import HERE, OURS, Bench, Figures

Times = dict[str, Figures]  # by library

# Targets are a peer's time over ours. For training they are for one core and for two.
TRAINING_TARGETS = {"xor": (2.5, 2), "curve": (1.7, 2), "tabular": (1.5, 2), "image": (1.15, 2)}
OTHER_SHAPES_TARGETS = (1.5, 2)
INFERENCE_TARGETS = {"xor": 5, "curve": 5, "tabular": 5, "image": 2}
ACTIVATION_TARGETS = {
    "f32": {1024: 6, 65536: 3, 2097152: 2},
    "f64": {1024: 2, 65536: 2, 2097152: 2},
}
TAPE_TARGET = 40
SINGLE_CASE_TARGET = 0.95

STEPS = [f"train/{name}" for name in TRAINING_TARGETS]
OPS = ["tape/1000ops", "act/", "op/times", "op/sum", "op/mean", "op/gram"]
OPS += [f"infer/{name}" for name in INFERENCE_TARGETS]
EVERYTHING_ELSE = ["loss/", "optim/", "random/", "index/", "math/", "broadcast/", "reduce/"]
EVERYTHING_ELSE += ["second/", *(f"train64/{name}" for name in TRAINING_TARGETS)]


def figure(value: float) -> str:
    """Three significant digits, with no exponent."""
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def table(title: str, header: list[str], rows: Iterable[list[str]]) -> None:
    print(f"\n## {title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(row + [""] * (len(header) - len(row))) + " |", flush=True)


def judged(ratio: float | None, target: float) -> list[str]:
    if ratio is None:
        return ["no peer", str(target)]
    return [figure(ratio), f"{target}" if ratio >= target else f"{target} **missed**"]


def ratios(times: Times) -> Figures:
    """The fastest peer's time over ours, for each case that a peer ran."""
    peers = [figures for library, figures in times.items() if library != OURS]
    return {
        case: min(peer[case] for peer in peers if case in peer) / ours
        for case, ours in times[OURS].items()
        if any(case in peer for peer in peers)
    }


def times_of(case: str, times: Times) -> list[str]:
    return [case, *(figure(figures[case]) if case in figures else "" for figures in times.values())]


def step_flops(case: str) -> int:
    """The arithmetic in a step's matrix products. The first layer's input needs no gradient."""
    lines = [line.split() for line in (HERE / "workloads.txt").read_text().splitlines()]
    _, batch, _, _, _, *widths = next(words for words in lines if f"train/{words[0]}" == case)
    sizes = [int(ins) * int(outs) for ins, outs in zip(widths[:-1], widths[1:], strict=True)]
    return 2 * int(batch) * (3 * sum(sizes) - sizes[0])


def report_training(title: str, times: Times, cores: int, peak: float) -> None:
    ratio = ratios(times)
    rows = []
    for case, ours in times[OURS].items():
        target = TRAINING_TARGETS[case.removeprefix("train/")][cores - 1] if case in STEPS else 1
        share = step_flops(case) / (ours * 1e3 * peak * cores)
        rows.append([*times_of(case, times), *judged(ratio.get(case), target), f"{share:.0%}"])
    if others := [value for case, value in ratio.items() if case not in STEPS]:
        mean = judged(geometric_mean(others), OTHER_SHAPES_TARGETS[cores - 1])
        rows.append(["other shapes, geometric mean", *[""] * len(times), *mean])
    header = ["microseconds", *times, "ratio", "target", f"of {peak * cores:.0f} GFLOP/s"]
    table(title, header, rows)


def report_ops(title: str, times: Times) -> None:
    ratio = ratios(times)
    targets: dict[str, float] = {"tape/1000ops": TAPE_TARGET}
    targets |= {f"infer/{name}": target for name, target in INFERENCE_TARGETS.items()}
    rows = [[*times_of(case, times), *judged(ratio.get(case), t)] for case, t in targets.items()]
    blank = [""] * len(times)
    if ratio:
        for dtype, by_size in ACTIVATION_TARGETS.items():
            for size, target in by_size.items():
                group = [r for case, r in ratio.items() if re.match(f"act/.*/{size}/{dtype}", case)]
                name = f"activations, {dtype}, {size:,} elements, geometric mean"
                rows.append([name, *blank, *judged(geometric_mean(group), target)])
        # LibTorch returns the gradient of sum_rows as a view, and so writes nothing.
        ranked = sorted((case for case in ratio if "sum_rows" not in case), key=lambda c: ratio[c])
        for case in ranked[: max(3, sum(ratio[case] < SINGLE_CASE_TARGET for case in ranked))]:
            name, *cells = times_of(case, times)
            rows.append([f"lowest: {name}", *cells, *judged(ratio[case], SINGLE_CASE_TARGET)])
    table(title, ["microseconds", *times, "ratio", "target"], rows)


def report_cases(title: str, times: Times) -> None:
    """Every case, with one row for each op and one column for each size and dtype."""
    ratio = ratios(times)
    cells: dict[str, dict[str, str]] = {}
    for case, ours in times[OURS].items():
        name, *size = re.split(r"/(?=\d+/f)", case)
        text = figure(ours) + (f" ({figure(ratio[case])}x)" if case in ratio else "")
        behind = ratio.get(case, math.inf) < SINGLE_CASE_TARGET
        cells.setdefault(name, {})["".join(size) or "one step"] = f"**{text}**" if behind else text
    sizes = list(dict.fromkeys(size for row in cells.values() for size in row))
    rows = [[name, *(row.get(size, "") for size in sizes)] for name, row in cells.items()]
    table(title, ["microseconds (ratio)", *sizes], rows)


def training(bench: Bench) -> None:
    libraries = bench.libraries(with_jax=True)
    cases = [*STEPS, "train/other/"]
    one = bench.best(libraries, cases)
    peak = bench.peak(bench.isa())
    report_training("Training step, one core", one, 1, peak)
    if len(bench.cpus) > 1:
        two = bench.best(libraries, cases, cores=2)
        for peer in libraries[1:]:
            two[peer] = {case: min(time, one[peer][case]) for case, time in two[peer].items()}
        report_training("Training step, two cores, peers at their best thread count", two, 2, peak)


def ops(bench: Bench) -> None:
    times = bench.best(bench.libraries(), OPS)
    report_ops("Tape, inference and activations, one core", times)
    times[OURS] = {c: t for c, t in times[OURS].items() if c.startswith(("act/", "op/"))}
    report_cases("Each op, forward and backward, one core", times)


def avx2(bench: Bench) -> None:
    bench.once(OURS, "infer/xor")
    if bench.isa() != "avx512":
        return
    steps = bench.best(bench.libraries(), [*STEPS, "train/other/"], avx2=True)
    report_training("Training step, one core, held to AVX2", steps, 1, bench.peak("avx2"))
    report_ops("Ops, one core, held to AVX2", bench.best(bench.libraries(), OPS, avx2=True))


def rest(bench: Bench) -> None:
    report_cases("Everything else, one core", bench.best(bench.libraries(), EVERYTHING_ELSE))


def at_once(bench: Bench, library: str, case: str, threads: int) -> float:
    """The mean step of two trainings that run at once on two cores."""
    pair = [bench.start(library, [case], threads, cores=2) for _ in range(2)]
    return fmean(bench.finish(process)[case] for process in pair)


def sharing(bench: Bench) -> None:
    """Two threads with only one core's time, against one thread in the same place."""
    rows = []
    for library in bench.libraries():
        for case in ["sustained/xor", "sustained/tabular", "sustained/image"]:
            together, squeezed = [], []
            for _ in range(bench.rounds):
                together.append(at_once(bench, library, case, 2) / at_once(bench, library, case, 1))
                squeezed.append(bench.once(library, case, threads=2) / bench.once(library, case))
            medians = [f"{figure(median(each))}x" for each in (together, squeezed)]
            rows.append([f"{library} {case}", *medians])
    header = ["mean step", "two trainings on two cores", "one training on one core"]
    table("Sharing cores: two threads each, over one thread each", header, rows)


def scale(bench: Bench) -> None:
    time = bench.best([OURS], ["train/tabular", "train/scale/", "tape/"])[OURS]
    rows = [["tape/10000ops", figure(time["tape/10000ops"] / time["tape/1000ops"]), "10"]]
    for case in ["train/scale/batch", "train/scale/width"]:
        arithmetic = step_flops(case) / step_flops("train/tabular")
        rows.append([case, figure(time[case] / time["train/tabular"]), figure(arithmetic)])
    table("Ten times the size", ["", "time grows by", "arithmetic grows by"], rows)


def footprint(bench: Bench) -> None:
    libraries = bench.libraries()
    rows = [
        [name, limit, *(figure(bench.once(library, case)) for library in libraries)]
        for name, limit, case in [
            ("training XOR, MB resident", "10", "memory/xor"),
            ("a chain of a million ops, MB resident", "300", "memory/chain"),
        ]
    ]
    rows.append(["growth over a million steps, MB", "0", figure(bench.once(OURS, "memory/growth"))])
    rows.append(["compiling the XOR program, seconds", "3", figure(bench.compile_seconds())])
    table("Memory and compile time", ["", "limit", *libraries], rows)


SECTIONS = {f.__name__: f for f in [training, ops, avx2, rest, sharing, scale, footprint]}


def processor() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return model[1] if model else platform.machine()


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description="Time tapegrad and its peers.")
    parser.add_argument("parts", nargs="*", help="time only cases whose name contains one of these")
    parser.add_argument("--only", choices=SECTIONS, nargs="+", help="sections of the full report")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--cores", type=int, default=1, help="for cases chosen by name")
    parser.add_argument("--avx2", action="store_true", help="for cases chosen by name")
    parser.add_argument("--build", type=Path, default=HERE.parent / "build")
    options = parser.parse_args()

    libtorch = options.build / "bench/speed_libtorch"
    jax_python = os.environ.get("JAX_PYTHON")
    bench = Bench(
        build=options.build,
        rounds=options.rounds,
        libtorch=libtorch if libtorch.exists() else None,
        jax_python=Path(jax_python) if jax_python else None,
    )
    if options.parts:
        with_jax = not options.avx2 and any("train" in part for part in options.parts)
        libraries = bench.libraries(with_jax=with_jax)
        times = bench.best(libraries, options.parts, options.cores, avx2=options.avx2)
        if not times[OURS]:
            parser.error(f"no case has {' or '.join(options.parts)} in its name")
        ratio = ratios(times)
        rows = [[*times_of(c, times), figure(ratio[c]) if c in ratio else ""] for c in times[OURS]]
        table("Chosen cases", ["microseconds", *times, "ratio"], rows)
    else:
        for section in options.only or SECTIONS:
            SECTIONS[section](bench)
    print(f"\n{processor()}; {'; '.join(bench.versions.values())}; best of {bench.rounds} rounds.")
    print("A ratio is the fastest peer's time over tapegrad's.")


if __name__ == "__main__":
    main()
