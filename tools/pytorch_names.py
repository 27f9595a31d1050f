"""List PyTorch's public names, so that the library can tell a slip of the hand from a name that it lacks.

python -m tools.pytorch_names
"""

import pkgutil
import textwrap
from pathlib import Path

LIST = Path(__file__).resolve().parents[1] / "tensorlab" / "core" / "pytorch_names.txt"
OWNERS = """
accelerator autograd autograd.functional autograd.profiler backends backends.cuda backends.cudnn backends.mps
cuda
distributions distributions.Distribution linalg nn nn.Module nn.Sequential nn.functional nn.init nn.utils
nn.utils.rnn optim optim.Optimizer optim.lr_scheduler random return_types sparse special testing utils
utils.data version
"""


def names_in(owner: object) -> list[str]:
    """With the submodules that must be imported before they show, such as torch.utils.tensorboard."""
    submodules = [each.name for each in pkgutil.iter_modules(getattr(owner, "__path__", []))]
    return sorted(name for name in {*dir(owner), *submodules} if name[0] != "_")


def main() -> None:
    paths = ["torch", "torch.Tensor", *(f"torch.{path}" for path in OWNERS.split())]
    sections = [
        f"{'Tensor' if path == 'torch.Tensor' else path}:\n"
        + textwrap.fill(" ".join(names_in(pkgutil.resolve_name(path))), 110)
        for path in paths
    ]
    LIST.write_text("\n\n".join(sections) + "\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
