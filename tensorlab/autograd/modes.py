"""Grad mode: the switch that decides whether operations are recorded."""

from __future__ import annotations

import functools
import inspect
import threading
from collections.abc import Callable, Generator
from typing import Any, TypeVar, cast

from tensorlab.core.errors import type_name

F = TypeVar("F", bound=Callable[..., Any])


class _Mode(threading.local):
    recording = True


mode = _Mode()


def is_grad_enabled() -> bool:
    """Whether operations on tracked tensors are being recorded.

    >>> torch.is_grad_enabled()
    True
    """
    return mode.recording


class GradMode:
    """Sets the switch inside a `with` block or a decorated function, and puts it back afterwards."""

    def __init__(self, recording: bool) -> None:
        self._recording = recording
        self._earlier: list[bool] = []

    def __enter__(self) -> None:
        self._earlier.append(mode.recording)
        mode.recording = self._recording

    def __exit__(self, *exception: object) -> None:
        mode.recording = self._earlier.pop()

    def __call__(self, function: F) -> F:
        def call(*args: Any, **kwargs: Any) -> Any:
            with GradMode(self._recording):
                return function(*args, **kwargs)

        def generate(*args: Any, **kwargs: Any) -> Generator[Any, Any, Any]:
            steps, sent = function(*args, **kwargs), None
            resume: Callable[[Any], Any] = steps.send
            while True:  # Between its steps, the caller's mode holds.
                try:
                    with GradMode(self._recording):
                        step = resume(sent)
                except StopIteration as finished:
                    return finished.value
                try:
                    resume, sent = steps.send, (yield step)
                except BaseException as thrown:  # Closing is thrown in too.
                    resume, sent = steps.throw, thrown

        wrapper: Callable[..., Any] = generate if inspect.isgeneratorfunction(function) else call
        return cast(F, functools.wraps(function)(wrapper))


class _BracketsOptional(GradMode):
    """Lets `@no_grad` mean `@no_grad()`."""

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        return cls()(args[0]) if args and callable(args[0]) else super().__new__(cls)  # type: ignore[call-arg]


class no_grad(_BracketsOptional):
    """Record nothing here. Use it to update parameters, and to evaluate a model.

    >>> w = torch.ones(2, requires_grad=True)
    >>> with torch.no_grad():
    ...     print(w * 2)
    tensor([2., 2.])
    """

    def __init__(self) -> None:
        super().__init__(False)


class enable_grad(_BracketsOptional):
    """Record here, even inside `no_grad`.

    >>> w = torch.ones(2, requires_grad=True)
    >>> with torch.no_grad(), torch.enable_grad():
    ...     print(w * 2)
    tensor([2., 2.], grad_fn=<MulBackward0>)
    """

    def __init__(self) -> None:
        super().__init__(True)


class inference_mode(_BracketsOptional):
    """Record nothing here. PyTorch also bars the results from later graphs; tensorlab does not.

    >>> with torch.inference_mode():
    ...     print(torch.ones(2, requires_grad=True) * 2)
    tensor([2., 2.])
    """

    def __init__(self, mode: bool = True) -> None:
        super().__init__(not mode)


class set_grad_enabled(GradMode):
    """Switch recording on or off: for a `with` block, or from now on when simply called.

    >>> is_train = False
    >>> with torch.set_grad_enabled(is_train):
    ...     print(torch.is_grad_enabled())
    False
    """

    def __init__(self, mode: bool) -> None:
        if not isinstance(mode, bool):
            raise TypeError(f"set_grad_enabled(): argument 'mode' must be bool, not {type_name(mode)}")
        super().__init__(mode)
        super().__enter__()

    def __enter__(self) -> None:
        if not self._earlier:
            super().__enter__()

    def __repr__(self) -> str:
        return f"torch.autograd.grad_mode.set_grad_enabled(mode={self._recording})"

    def __call__(self, function: F) -> F:
        self.__exit__()  # Decorating a function must not change the mode outside it.
        return super().__call__(function)
