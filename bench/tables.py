"""Compares `tapegrad train`, with its defaults, with scikit-learn on scikit-learn's own tables.

Usage: python bench/tables.py PATH_TO_TAPEGRAD

Each of ten splits keeps a quarter of the rows for the test. tapegrad's time is the whole
command's, with its start, reading and saving. scikit-learn's is `fit` alone. Last, it loads a
table of a million rows, and reads the command's peak memory from Linux's /proc.
"""

import csv
import io
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from sklearn import datasets, metrics
from sklearn.compose import TransformedTargetRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

SPLITS = 10
TABLES = {"wine": "accuracy", "breast_cancer": "accuracy", "digits": "accuracy", "diabetes": "R^2"}


def write_table(path: Path, x: Any, y: Any) -> None:
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([*(f"x{i}" for i in range(x.shape[1])), "y"])
        writer.writerows([*row, target] for row, target in zip(x.tolist(), y.tolist(), strict=True))


def run(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(done.stderr)
    return done.stdout


def with_tapegrad(tapegrad: str, split: list[Any]) -> tuple[Any, float]:
    """The predictions for the test rows, and the seconds that training took."""
    x_train, x_test, y_train, y_test = split
    with tempfile.TemporaryDirectory() as folder:
        train, test, model = (Path(folder, name) for name in ("train.csv", "test.csv", "model"))
        write_table(train, x_train, y_train)
        write_table(test, x_test, np.zeros_like(y_test))
        start = time.perf_counter()
        run(tapegrad, "train", train, "--target", "y", "--out", model)
        seconds = time.perf_counter() - start
        rows = csv.DictReader(io.StringIO(run(tapegrad, "predict", model, test)))
    return np.array([float(row["prediction"]) for row in rows]), seconds


def with_sklearn(has_classes: bool, seed: int, split: list[Any]) -> tuple[Any, float]:
    """The same for a standardised MLP with scikit-learn's defaults."""
    x_train, x_test, y_train, _ = split
    regressor = TransformedTargetRegressor(
        MLPRegressor(random_state=seed), transformer=StandardScaler()
    )
    model = make_pipeline(
        StandardScaler(), MLPClassifier(random_state=seed) if has_classes else regressor
    )
    start = time.perf_counter()
    model.fit(x_train, y_train)
    seconds = time.perf_counter() - start
    return model.predict(x_test), seconds


def time_large_table(tapegrad: str) -> None:
    rows, columns = 1_000_000, 20
    with tempfile.TemporaryDirectory() as folder:
        table, model = Path(folder, "large.csv"), Path(folder, "model")
        header = ",".join(f"x{i}" for i in range(columns))
        values = np.random.default_rng(0).normal(size=(rows, columns))
        np.savetxt(table, values, fmt="%.6f", delimiter=",", header=header, comments="")
        command = [tapegrad, "train", str(table), "--target", "x0", "--out", str(model)]
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as train:
            # The command prints its first line once the table is read, split and scaled.
            if train.stdout is None or not train.stdout.readline():
                sys.exit("tapegrad could not read the large table")
            seconds = time.perf_counter() - start
            status = Path(f"/proc/{train.pid}/status").read_text()
            train.terminate()
    peak = int(status.split("VmHWM:")[1].split()[0]) * 1024
    print(f"\n{rows:,} rows of {columns} columns load in {seconds:.1f} s and {peak / 1e6:.0f} MB.")
    print(f"As a float32 tensor they are {4 * rows * columns / 1e6:.0f} MB.")


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    warnings.simplefilter("ignore", ConvergenceWarning)
    print("| Table | Score | tapegrad | scikit-learn | tapegrad, ms | scikit-learn, ms |")
    print("|---|---|---|---|---|---|")
    for name, measure in TABLES.items():
        x, y = getattr(datasets, f"load_{name}")(return_X_y=True)
        has_classes = measure == "accuracy"
        score = metrics.accuracy_score if has_classes else metrics.r2_score
        results = []
        for seed in range(SPLITS):
            split = train_test_split(x, y, random_state=seed, stratify=y if has_classes else None)
            ours, our_time = with_tapegrad(sys.argv[1], split)
            theirs, their_time = with_sklearn(has_classes, seed, split)
            results.append([score(split[3], ours), score(split[3], theirs), our_time, their_time])
        mean = np.mean(results, axis=0)
        print(f"| {name} | {measure} | {mean[0]:.3f} | {mean[1]:.3f} ", end="")
        print(f"| {1000 * mean[2]:.0f} | {1000 * mean[3]:.0f} |", flush=True)
    time_large_table(sys.argv[1])


if __name__ == "__main__":
    main()
