"""A study as JSON and packed numbers, and back. core/study/records.py says which fields are stored."""

import json
import math
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any

import numpy as np
from cattrs import Converter
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn, override

from core.study.model import Study
from core.study.records import RECORDS, STORED_ONCE

NUMBER_TYPES = ("bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64", "float32", "float64")
ARRAY = "$array"
NOT_FINITE = ("nan", "inf", "-inf")  # JSON has no such numbers

Json = dict[str, Any]


def encode(study: Study) -> tuple[bytes, dict[str, list[np.ndarray]]]:
    """The study as JSON, and by number type the flat, little-endian arrays that the JSON points into."""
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

    return json.dumps(_as_records(study), default=pack, allow_nan=False).encode(), packs


def parse(text: bytes | bytearray, packs: Mapping[str, bytearray]) -> Json:
    """The JSON with arrays in place of their pointers. Raises whatever a pointer past the end leads to."""

    def unpack(entry: Json) -> object:
        if ARRAY not in entry:
            return entry
        number, shape = _stored(entry[ARRAY]), entry["shape"]
        if min(shape, default=0) < 0:
            raise ValueError("an array has a negative size")
        flat = np.frombuffer(packs[entry[ARRAY]], number, math.prod(shape), entry["start"] * number.itemsize)
        return flat.reshape(shape)

    return json.loads(text, object_hook=unpack)


def build(body: Json) -> Study:
    """From parsed JSON of the current format. Raises whatever a wrong type or a missing field leads to."""
    converter = Converter(detailed_validation=False)
    converter.register_structure_hook(float, _float)
    converter.register_structure_hook_func(lambda kind: kind in (int, bool, str, np.ndarray), _exactly)

    @cache  # cattrs asks again for each place where a kind appears
    def hook_for(kind: type) -> Callable[[Any, Any], object]:
        record: Any = make_dict_structure_fn(kind, converter, _cattrs_forbid_extra_keys=True, **_omitted(kind))
        if kind not in STORED_ONCE:
            return record
        once = cache(lambda place: record(body[kind.__name__][place], kind))
        return lambda place, _: once(place)

    converter.register_structure_hook_factory(is_dataclass, hook_for)
    return converter.structure(body["study"], Study)


def _as_records(study: Study) -> Json:
    converter, lists = Converter(), {kind.__name__: list[Json]() for kind in STORED_ONCE}
    converter.register_unstructure_hook(int, int)
    converter.register_unstructure_hook(bool, bool)
    converter.register_unstructure_hook(float, lambda value: float(value) if math.isfinite(value) else str(value))

    @cache  # cattrs asks again for each place where a kind appears
    def hook_for(kind: type) -> Callable[[Any], object]:
        record: Any = make_dict_unstructure_fn(kind, converter, **_omitted(kind))

        @cache
        def place(value: object) -> int:
            lists[kind.__name__].append(record(value))
            return len(lists[kind.__name__]) - 1

        return place if kind in STORED_ONCE else record

    converter.register_unstructure_hook_factory(is_dataclass, hook_for)
    return {"study": converter.unstructure(study), **lists}


def _omitted(kind: type) -> dict[str, Any]:
    return {part.name: override(omit=True) for part in fields(kind) if part.name not in RECORDS[kind]}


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
