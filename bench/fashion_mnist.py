"""The recipe of examples/fashion_mnist.cpp in PyTorch, to compare time and accuracy.

Batches are cut from tensors in memory and Adam is fused, which is PyTorch's quickest eager form.
"""

import gzip
import sys
import time
from pathlib import Path

import torch
from torch import Tensor, nn

EPOCHS = 10


def read_idx(path: Path, header: int) -> Tensor:
    data = bytearray(gzip.decompress(path.read_bytes()))
    return torch.frombuffer(data, dtype=torch.uint8, offset=header)


def read_data(folder: Path, part: str) -> tuple[Tensor, Tensor]:
    images = read_idx(folder / f"{part}-images-idx3-ubyte.gz", 16)
    labels = read_idx(folder / f"{part}-labels-idx1-ubyte.gz", 8)
    return images.reshape(-1, 784) / 255, labels.long()


def train(model: nn.Module, images: Tensor, labels: Tensor) -> float:
    """Returns the seconds that the epochs took."""
    optimizer = torch.optim.Adam(model.parameters(), lr=2e-3, fused=True)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, EPOCHS)
    start = time.perf_counter()
    for epoch in range(1, EPOCHS + 1):
        total = 0.0
        batches = torch.randperm(len(labels)).split(128)
        for rows in batches:
            optimizer.zero_grad()
            logits = model(images.index_select(0, rows))
            loss = nn.functional.cross_entropy(logits, labels.index_select(0, rows))
            torch.autograd.backward(loss)
            optimizer.step()
            total += loss.item()
        schedule.step()
        print(f"epoch {epoch}: loss {total / len(batches):.6g}")
    return time.perf_counter() - start


def main() -> None:
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else "/usr/share/datasets/fashion-mnist")
    training = read_data(folder, "train")
    images, labels = read_data(folder, "t10k")

    torch.manual_seed(0)
    model = nn.Sequential(
        nn.Linear(784, 256), nn.ReLU(), nn.Linear(256, 128), nn.ReLU(), nn.Linear(128, 10)
    )
    print(f"trained in {train(model, *training):.3f} s")
    with torch.no_grad():
        accuracy = (model(images).argmax(1) == labels).double().mean().item()
    print(f"test accuracy {100 * accuracy:.2f}%")


if __name__ == "__main__":
    main()
