"""Grad mode: the switch that decides whether operations are recorded."""

from __future__ import annotations

import functools
import inspect
import threading
from collections.abc import Callable, Generator
from typing import Any, TypeVar, cast

from tensorlab.backends.interrupts import sure_exit
from tensorlab.core.errors import type_name
from tensorlab.core.storage import inference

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

    def __init__(self, recording: bool, inferring: bool | None = None) -> None:
        self._recording, self._inferring = recording, inferring
        self._earlier: list[tuple[bool, bool]] = []

    def __enter__(self) -> None:
        self._earlier.append((mode.recording, inference.is_on))
        mode.recording = self._recording
        if self._inferring is not None:
            inference.is_on = self._inferring

    @sure_exit
    def __exit__(self, *exception: object) -> None:
        mode.recording, inference.is_on = self._earlier[-1]
        self._earlier.pop()

    def __call__(self, function: F) -> F:
        def call(*args: Any, **kwargs: Any) -> Any:
            with GradMode(self._recording, self._inferring):
                return function(*args, **kwargs)

        def generate(*args: Any, **kwargs: Any) -> Generator[Any, Any, Any]:
            steps, sent = function(*args, **kwargs), None
            resume: Callable[[Any], Any] = steps.send
            while True:  # Between its steps, the caller's mode holds.
                try:
                    with GradMode(self._recording, self._inferring):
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
    """Record nothing here, and keep the tensors that are made here out of later graphs too.

    >>> with torch.inference_mode():
    ...     print(torch.ones(2, requires_grad=True) * 2)
    tensor([2., 2.])
    """

    def __init__(self, mode: bool = True) -> None:
        super().__init__(not mode, inferring=bool(mode))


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
        self._earlier.append(self._earlier[0])  # The block ends in the mode from before this was made.
        mode.recording = self._recording

    def __repr__(self) -> str:
        return f"torch.autograd.grad_mode.set_grad_enabled(mode={self._recording})"

    def __call__(self, function: F) -> F:
        mode.recording, _ = self._earlier[0]  # Decorating a function must not change the mode outside it.
        return super().__call__(function)
