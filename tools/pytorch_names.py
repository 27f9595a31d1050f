"""List PyTorch's public names, so that the library can tell a slip of the hand from a name that it lacks.

python -m tools.pytorch_names
"""

import textwrap
from functools import reduce
from pathlib import Path

LIST = Path(__file__).resolve().parents[1] / "tensorlab" / "core" / "pytorch_names.txt"
OWNERS = (
    *("autograd", "backends", "cuda", "linalg", "nn", "nn.functional", "optim", "return_types", "sparse"),
    *("special", "testing", "nn.Module", "nn.Sequential", "optim.Optimizer"),
)


def main() -> None:
    import torch

    owners = {"torch": torch, "Tensor": torch.Tensor}
    owners |= {f"torch.{path}": reduce(getattr, path.split("."), torch) for path in OWNERS}
    sections = [
        f"{title}:\n" + textwrap.fill(" ".join(name for name in dir(owner) if name[0] != "_"), 110)
        for title, owner in owners.items()
    ]
    LIST.write_text("\n\n".join(sections) + "\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
