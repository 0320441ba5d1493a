"""Times JAX on the training steps of workloads.txt, and prints them as speed.cpp does.

Usage: jax_speed.py [PART...]. 200 steps compile into one loop, so that Python costs nothing.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp

Layers = list[tuple[Any, Any]]
State = tuple[Layers, Layers, Layers]  # the parameters and Adam's two moments

STEPS = 200
ACTIVATIONS: dict[str, Callable[[Any], Any]] = {
    "tanh": jnp.tanh,
    "relu": jax.nn.relu,
    "silu": jax.nn.silu,
    "gelu": lambda x: jax.nn.gelu(x, approximate=False),
}


def sgd(_step: Any, state: State, gradients: Layers) -> State:
    layers, mean, square = state
    return jax.tree.map(lambda p, g: p - 1e-2 * g, layers, gradients), mean, square


def adam(step: Any, state: State, gradients: Layers) -> State:
    layers, mean, square = state
    mean = jax.tree.map(lambda m, g: 0.9 * m + 0.1 * g, mean, gradients)
    square = jax.tree.map(lambda v, g: 0.999 * v + 0.001 * g * g, square, gradients)
    rate = 1e-5 / (1 - 0.9 ** (step + 1.0))
    scale = (1 - 0.999 ** (step + 1.0)) ** -0.5
    layers = jax.tree.map(
        lambda p, m, v: p - rate * m / (jnp.sqrt(v) * scale + 1e-8), layers, mean, square
    )
    return layers, mean, square


def time_step(batch: int, activation: str, loss: str, optimiser: str, widths: list[int]) -> float:
    """The microseconds for one step, in the best run of the compiled loop."""
    key = jax.random.key(0)
    layers = [
        (jax.random.normal(key, (ins, outs)) / (3 * ins) ** 0.5, jnp.zeros(outs))
        for ins, outs in zip(widths[:-1], widths[1:], strict=True)
    ]
    inputs = jax.random.normal(key, (batch, widths[0]))
    if loss == "ce":
        targets = jax.random.randint(key, (batch,), 0, widths[-1])
    else:
        targets = jax.random.normal(key, (batch, widths[-1]))
    update = adam if optimiser == "adam" else sgd

    def error(layers: Layers, x: Any, y: Any) -> Any:
        for weight, bias in layers[:-1]:
            x = ACTIVATIONS[activation](x @ weight + bias)
        out = x @ layers[-1][0] + layers[-1][1]
        if loss == "ce":
            return -jnp.take_along_axis(jax.nn.log_softmax(out), y[:, None], 1).mean()
        return ((out - y) ** 2).mean()

    def train(state: State, x: Any, y: Any) -> Any:
        return jax.lax.fori_loop(
            0, STEPS, lambda step, s: update(step, s, jax.grad(error)(s[0], x, y)), state
        )

    zeros = jax.tree.map(jnp.zeros_like, layers)
    arguments = ((layers, zeros, zeros), inputs, targets)
    compiled = jax.jit(train).lower(*arguments).compile()
    seconds: list[float] = []
    while len(seconds) < 2 or sum(seconds) < 0.05:
        start = time.perf_counter()
        jax.block_until_ready(compiled(*arguments))
        seconds.append(time.perf_counter() - start)
    return min(seconds) / STEPS * 1e6


def main() -> None:
    print(f"# JAX {jax.__version__} compiled")
    for line in Path(__file__).with_name("workloads.txt").read_text().splitlines():
        name, batch, activation, loss, optimiser, *widths = line.split()
        if any(part in f"train/{name}" for part in sys.argv[1:] or [""]):
            step = time_step(int(batch), activation, loss, optimiser, [int(w) for w in widths])
            print(f"train/{name} {step:.4f}")


if __name__ == "__main__":
    main()
