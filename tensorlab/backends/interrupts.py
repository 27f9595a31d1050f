"""`with` blocks that put their setting back wherever Ctrl-C lands, even inside `__enter__` or `__exit__`.

Python looks `__exit__` up before it calls `__enter__`, and holds what it gets until the block is over.
If it lets go of that while the block still counts as open, the block was cut short, and is closed here.
"""

from __future__ import annotations

import weakref
from collections.abc import Callable
from functools import partial
from typing import Any


class sure_exit:
    """Decorates the `__exit__` of a class that keeps one entry in `_earlier` for each open block.

    `__enter__` must add the entry before it changes anything, and `__exit__` must remove it last.
    """

    def __init__(self, close: Callable[..., None]) -> None:
        self._close = close

    def __get__(self, manager: Any, owner: type | None = None) -> Callable[..., None]:
        if manager is None:
            return self._close
        already_open = len(manager._earlier)

        def close_if_open(_: object) -> None:
            if len(manager._earlier) > already_open:
                self._close(manager)

        def close(*exception: object) -> None:
            self._close(manager, *exception)
            watch.clear()  # Python would swallow a Ctrl-C that landed in a callback, so usually none runs.

        held = partial(close)  # A traceback can keep `close` alive, but not this.
        watch = [weakref.ref(held, close_if_open)]
        return held
