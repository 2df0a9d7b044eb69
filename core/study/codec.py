"""Frozen values as JSON and packed numbers, and back. The dataclasses' own annotations drive both directions."""

import json
import math
from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np
from cattrs import Converter

T = TypeVar("T")

NUMBER_TYPES = ("bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64", "float32", "float64")
ARRAY = "$array"
NOT_FINITE = ("nan", "inf", "-inf")  # JSON has no such numbers


def encode(value: object) -> tuple[bytes, dict[str, list[np.ndarray]]]:
    """The value as JSON, and by number type the flat, little-endian arrays that the JSON points into."""
    packs: dict[str, list[np.ndarray]] = {}
    sizes = dict.fromkeys(NUMBER_TYPES, 0)
    pointers: dict[int, object] = {}

    def pack(array: np.ndarray | np.generic) -> object:
        if isinstance(array, np.generic):
            return array.item()
        if id(array) not in pointers:
            name = array.dtype.name
            pointers[id(array)] = {ARRAY: name, "start": sizes[name], "shape": array.shape}
            packs.setdefault(name, []).append(array.astype(_stored(name), copy=False).ravel())
            sizes[name] += array.size
        return pointers[id(array)]

    return json.dumps(_converter.unstructure(value), default=pack, allow_nan=False).encode(), packs


def decode(text: bytes | bytearray, packs: Mapping[str, bytearray], kind: type[T]) -> T:
    """Raises whatever a wrong type, a missing field or a pointer past the end leads to."""

    def unpack(entry: dict[str, Any]) -> object:
        if ARRAY not in entry:
            return entry
        number, shape = _stored(entry[ARRAY]), entry["shape"]
        if min(shape, default=0) < 0:
            raise ValueError("an array has a negative size")
        flat = np.frombuffer(packs[entry[ARRAY]], number, math.prod(shape), entry["start"] * number.itemsize)
        return flat.reshape(shape)

    return _converter.structure(json.loads(text, object_hook=unpack), kind)


def _stored(name: str) -> np.dtype:
    return np.dtype(name).newbyteorder("<")


def _exactly(value: object, kind: type) -> object:
    """cattrs would otherwise coerce, and read null as the text "None"."""
    if type(value) is not kind:
        raise TypeError(f"expected {kind.__name__}")
    return value


def _float(value: Any, _: type) -> float:
    if type(value) not in (int, float) and value not in NOT_FINITE:
        raise TypeError("expected a number")
    return float(value)


_converter = Converter(forbid_extra_keys=True)
_converter.register_unstructure_hook(int, int)
_converter.register_unstructure_hook(bool, bool)
_converter.register_unstructure_hook(float, lambda value: float(value) if math.isfinite(value) else str(value))
_converter.register_structure_hook(float, _float)
_converter.register_structure_hook_func(lambda kind: kind in (int, bool, str, np.ndarray), _exactly)
