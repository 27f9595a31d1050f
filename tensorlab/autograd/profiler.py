"""Which operations the time goes to. The measuring is done by Python's cProfile."""

from __future__ import annotations

import cProfile
import os
from types import CodeType
from typing import NamedTuple

from tensorlab.core.errors import LIBRARY_FOLDER, warn
from tensorlab.core.missing import make_public, pytorch_names

__all__ = ["profile"]
make_public(__name__)

OPERATIONS = (os.path.join(LIBRARY_FOLDER, "ops"), os.path.join(LIBRARY_FOLDER, "nn", "functional"))


class Average(NamedTuple):
    """One operation's calls. Times are in microseconds, and its own time leaves out what it called."""

    key: str
    self_cpu_time_total: float
    cpu_time_total: float
    count: int  # type: ignore[assignment]


class Averages(list[Average]):
    def table(self, sort_by: str | None = None, row_limit: int = 100) -> str:
        rows = sorted(self, key=lambda row: getattr(row, sort_by), reverse=True) if sort_by else self
        lines = [f"{'Name':<24}{'Self CPU':>14}{'CPU total':>14}{'# of Calls':>12}"]
        for name, own, total, count in rows[: row_limit if row_limit >= 0 else None]:
            lines.append(f"{name:<24}{own / 1000:>12.3f}ms{total / 1000:>12.3f}ms{count:>12}")
        return "\n".join(lines)

    __str__ = table


class profile:
    """Time the operations in a `with` block. It sees the CPU's time only, and adds to it.

    >>> with torch.autograd.profiler.profile() as timed:
    ...     _ = torch.ones(3).exp().exp()
    >>> {row.key: row.count for row in timed.key_averages()}["exp"]
    2
    """

    def __init__(self, *, use_cuda: bool = False) -> None:
        if use_cuda:
            warn("tensorlab's profiler measures only the time that the CPU spends.")
        self._profiler = cProfile.Profile()

    def __enter__(self) -> profile:
        self._profiler.enable()
        return self

    def __exit__(self, *exception: object) -> None:
        self._profiler.disable()

    def key_averages(self) -> Averages:
        names = pytorch_names()["torch"] | pytorch_names()["Tensor"] | pytorch_names()["torch.nn.functional"]
        rows = Averages()
        for entry in self._profiler.getstats():
            code = entry.code
            if not isinstance(code, CodeType) or not code.co_filename.startswith(OPERATIONS):
                continue
            if (name := code.co_name.lstrip("_")) in names:
                rows.append(Average(name, entry.inlinetime * 1e6, entry.totaltime * 1e6, entry.callcount))
        return rows

    def __str__(self) -> str:
        return self.key_averages().table()
