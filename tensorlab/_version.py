"""Our version, and the type that `torch.__version__` gives it."""

import operator
from collections.abc import Callable
from typing import Any

__version__ = "1.1.0"


def _comparison(holds: Callable[[Any, Any], bool]) -> Callable[[str, object], bool]:
    def compare(self: str, other: object) -> bool:
        from packaging.version import InvalidVersion, Version  # Slow to import, and seldom needed.

        text = ".".join(map(str, other)) if isinstance(other, tuple | list) else other
        try:
            if isinstance(text, str | Version):
                return holds(Version(self), Version(str(text)))
        except InvalidVersion:
            pass
        return getattr(str, f"__{holds.__name__}__")(self, other)

    return compare


class VersionText(str):
    """Text that compares as a version: "1.10" is later than "1.9", and than (1, 9)."""

    __slots__ = ()
    __hash__ = str.__hash__
    __eq__ = _comparison(operator.eq)
    __ne__ = _comparison(operator.ne)
    __lt__ = _comparison(operator.lt)
    __le__ = _comparison(operator.le)
    __gt__ = _comparison(operator.gt)
    __ge__ = _comparison(operator.ge)
