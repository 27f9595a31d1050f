"""Plain data as JSON. Reading it makes only the listed classes, with fields of the right types."""

import base64
from types import UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

import numpy as np

from tensorlab.course.checking.plain_data import DTYPES

_DTYPES = {name: np.dtype(name) for name in DTYPES}


class Codec:
    def __init__(self, *classes: type) -> None:
        self._classes = {cls.__name__: cls for cls in classes}
        self._fields = {
            cls: {name: _outermost_types(annotation) for name, annotation in get_type_hints(cls).items()}
            for cls in classes
        }

    def encode(self, value: Any) -> Any:
        """Anything but a list or a scalar becomes an object with one key, which names its type."""
        if value is None or isinstance(value, int | float | str):
            return value
        if isinstance(value, list):
            return list(map(self.encode, value))
        if isinstance(value, tuple):
            return {"tuple": list(map(self.encode, value))}
        if isinstance(value, dict):
            return {"dict": [[self.encode(key), self.encode(item)] for key, item in value.items()]}
        if isinstance(value, np.ndarray):
            return {"array": [value.dtype.name, value.shape, base64.b64encode(value.tobytes()).decode()]}
        return {
            type(value).__name__: [self.encode(getattr(value, name)) for name in self._fields[type(value)]]
        }

    def decode_object(self, tagged: dict[str, Any]) -> Any:
        """For `json.loads(object_hook=...)`. A field that is newer than the text gets its default."""
        ((tag, parts),) = tagged.items()
        if tag == "tuple":
            return tuple(parts)
        if tag == "dict":
            return dict(parts)
        if tag == "array":
            dtype, shape, data = parts
            return np.frombuffer(bytearray(base64.b64decode(data)), _DTYPES[dtype]).reshape(shape)
        cls = self._classes[tag]
        if not all(map(isinstance, parts, self._fields[cls].values())):
            raise ValueError(f"not a {tag}")
        return cls(*parts)


def _outermost_types(annotation: Any) -> tuple[type, ...]:
    """What `isinstance` can check: `list[str] | None` gives list and NoneType."""
    if annotation is Any:
        return (object,)
    if annotation is float:
        return (float, int)
    options = get_args(annotation) if get_origin(annotation) in (UnionType, Union) else [annotation]
    return tuple(get_origin(option) or option for option in options)
