"""Checks tapegrad's files and optimisers against the real torch, safetensors and numpy.

Usage: interop.py PARTNER, where PARTNER is the program built from partner.cpp.
"""

import itertools
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import nn, optim

PARTNER = Path(sys.argv[1]).resolve()
TOLERANCE = {torch.float32: 1e-5, torch.float64: 1e-13}

# Options are given by position where partner.cpp does so, which checks their order too.
RECIPES = {
    "sgd": optim.SGD,
    "sgd_momentum": lambda p: optim.SGD(p, 0.05, 0.9, 0.3, 0.01),
    "sgd_nesterov": lambda p: optim.SGD(p, lr=0.05, momentum=0.8, nesterov=True),
    "sgd_maximize": lambda p: optim.SGD(p, weight_decay=0.1, maximize=True),
    "adam": optim.Adam,
    "adam_options": lambda p: optim.Adam(p, 0.02, (0.8, 0.7), 1e-4, 0.05, True),
    "adamw": optim.AdamW,
    "adamw_options": lambda p: optim.AdamW(p, 0.02, (0.8, 0.7), 1e-4, 0.3, True, maximize=True),
    "rmsprop": optim.RMSprop,
    "rmsprop_options": lambda p: optim.RMSprop(p, 0.003, 0.9, 1e-4, 0.05, 0.5, True),
    "step_lr": lambda p: optim.SGD(p, lr=0.1),
    "cosine": lambda p: optim.SGD(p, lr=0.1),
    "clip": lambda p: optim.SGD(p, lr=0.1),
}


def partner(*arguments):
    subprocess.run([PARTNER, *map(str, arguments)], check=True)


def make_model(dtype):
    inner = nn.Sequential(nn.Linear(19, 7, bias=False), nn.PReLU())
    return nn.Sequential(nn.Linear(5, 19), nn.PReLU(19), inner, nn.Linear(7, 2)).to(dtype)


def train(model, recipe, x, y):
    optimizer = RECIPES[recipe](model.parameters())
    stairs = optim.lr_scheduler.StepLR(optimizer, 6, 0.5)
    cosine = optim.lr_scheduler.CosineAnnealingLR(optimizer, 15, 0.01)
    for _ in range(20):
        optimizer.zero_grad()
        nn.functional.mse_loss(model(x), y).backward()
        if recipe == "clip":
            nn.utils.clip_grad_norm_(model.parameters(), 0.1)
        optimizer.step()
        if recipe == "step_lr":
            stairs.step()
        if recipe == "cosine":
            cosine.step()


def difference(ours, theirs, dtype):
    torch.testing.assert_close(ours, theirs, rtol=0, atol=TOLERANCE[dtype])
    return (ours - theirs).abs().max().item()


def output_difference(model, x):
    return difference(torch.from_numpy(np.load("out.npy")), model(x), x.dtype)


def check_training(recipe, dtype):
    x, y = torch.randn(32, 5, dtype=dtype), torch.randn(32, 2, dtype=dtype)
    np.save("x.npy", x.numpy())
    np.save("y.npy", y.numpy())
    theirs, ours = make_model(dtype), make_model(dtype)
    save_file(theirs.state_dict(), "in.safetensors")

    partner(recipe, 20)  # trained by tapegrad, run by PyTorch
    ours.load_state_dict(load_file("out.safetensors"))
    exported = output_difference(ours, x)

    train(theirs, recipe, x, y)  # trained by PyTorch, run by tapegrad
    save_file(theirs.state_dict(), "in.safetensors")
    partner(recipe, 0)
    imported = output_difference(theirs, x)

    pairs = zip(ours.parameters(), theirs.parameters(), strict=True)
    weights = max(difference(a, b, dtype) for a, b in pairs)
    print(f"{recipe:16} {dtype!s:14} {weights:9.1e} {exported:11.1e} {imported:12.1e}")


def check_narrow_models():
    x = torch.randn(32, 5)
    np.save("x.npy", x.numpy())
    for dtype in (torch.float16, torch.bfloat16, torch.float64):
        model = make_model(dtype)
        save_file(model.state_dict(), "in.safetensors")
        partner("sgd", 0)
        output_difference(model.float(), x)
    print("float16, bfloat16 and float64 files load into a float32 model")


def check_safetensors():
    every_pattern = torch.arange(-(2**15), 2**15).to(torch.int16)
    tensors = {
        "float16": every_pattern.clone().view(torch.float16),
        "bfloat16": every_pattern.clone().view(torch.bfloat16),
        "rank 0": torch.tensor(2.5, dtype=torch.float64),
        'empty "名"': torch.zeros(3, 0),
    }
    signed = (torch.int8, torch.int16, torch.int32, torch.int64)
    for dtype in (torch.bool, torch.uint8, torch.uint16, torch.uint32, *signed):
        tensors[str(dtype)] = torch.arange(-7, 8).reshape(3, 5).to(dtype)
    save_file(tensors, "in.safetensors", {"note": "größe\n"})
    partner("safetensors")
    copies = load_file("out.safetensors")
    assert copies.keys() == tensors.keys()
    for name, copy in copies.items():
        expected = tensors[name].to(copy.dtype)
        torch.testing.assert_close(copy, expected, rtol=0, atol=0, equal_nan=True)
    with safe_open("out.safetensors", "pt") as file:
        assert file.metadata()["note"] == "größe\n"
    print(f"{len(tensors)} safetensors entries agree, with every float16 and bfloat16 value")


def check_npy():
    types = ["<f4", "<f8", "<i8", "<f2", ">f4", ">f8", ">i2", "<i4", "u1", "i1", "<u8", "?"]
    shapes = [(), (0,), (7,), (3, 5), (2, 0, 3), (2, 3, 4)]
    cases = list(itertools.product(types, shapes, "CF", [(1, 0), (2, 0), (3, 0)]))
    random = np.random.default_rng(0)
    for dtype, shape, order, version in cases:
        values = random.uniform(0 if "u" in dtype else -100, 100, shape)
        array = np.array(values, dtype=dtype, order=order)
        with open("in.npy", "wb") as file:
            np.lib.format.write_array(file, array, version)
        partner("npy")
        copy = np.load("out.npy")
        assert copy.shape == array.shape and np.array_equal(copy, array), (dtype, shape, order)
    print(f"{len(cases)} npy files agree")


def main():
    torch.manual_seed(0)
    print(f"torch {torch.__version__}, numpy {np.__version__}: largest differences after 20 steps")
    print(f"{'':31} {'weights':>9} {'to PyTorch':>11} {'to tapegrad':>12}")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for dtype, recipe in itertools.product(TOLERANCE, RECIPES):
            check_training(recipe, dtype)
        check_narrow_models()
        check_safetensors()
        check_npy()


if __name__ == "__main__":
    main()
