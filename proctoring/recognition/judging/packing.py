"""The stored form of galleries, states and captures: a format number, and then MessagePack.

A record is a map of its fields by name, without those that have their default. On reading, a name that is unknown is
ignored and one that is missing takes its default, so fields and kinds may be added, dropped and reordered.
"""

from collections.abc import Callable
from dataclasses import is_dataclass
from enum import Enum
from functools import cache
from inspect import signature
from types import NoneType, UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import msgpack

Record = TypeVar("Record")

FORMAT = 2
POSITIONAL_FORMAT = 1
# Format 1 listed the values alone, in this order. A dash is a value that nothing reads any more.
POSITIONS = {
    "Gallery": "engine views",
    "View": "template yaw pitch clarity_percent",
    "State": (
        "last_look seen box - matched may_carry carried tracked level best_level own_faces sketch "
        "sketch_sitter companions tested_live fingerprint - frames episodes incidents"
    ),
    "Box": "x y width height",
    "Companion": "box - last_seen counts_until",
    "EvidenceRun": "start end raised weight looks totals",
}


def pack(record: object) -> bytes:
    return bytes([FORMAT]) + msgpack.packb(record, default=_plain, strict_types=True, use_single_float=True)


def unpack(kind: Callable[..., Record], data: bytes) -> Record:
    if data[:1] not in (bytes([FORMAT]), bytes([POSITIONAL_FORMAT])):
        raise ValueError(f"This release reads formats up to {FORMAT}, and the data is in another.")
    record: Record = _reader(kind)(msgpack.unpackb(data[1:], use_list=False))
    return record


def _plain(value: Any) -> object:
    """Convert a value that MessagePack has no type for."""
    if isinstance(value, Enum):
        return value.value
    if _is_record(kind := value.__class__):
        return {name: field for name, default in _defaults(kind) if (field := getattr(value, name)) != default}
    return list(value) if isinstance(value, tuple) else value.item()


@cache
def _is_record(kind: Any) -> bool:
    return is_dataclass(kind) or hasattr(kind, "_fields")


@cache
def _defaults(kind: Any) -> tuple[tuple[str, object], ...]:
    return tuple((name, parameter.default) for name, parameter in signature(kind).parameters.items())


@cache
def _reader(kind: Any) -> Callable[[Any], Any]:
    """Make the function that turns stored data into this type."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin is UnionType:
        [read] = (_reader(part) for part in parts if part is not NoneType)
        return lambda data: None if data is None else read(data)
    if origin is tuple:
        read = _reader(parts[0])
        return lambda data: tuple(map(read, data))
    if origin is dict and issubclass(parts[0], Enum):
        keys, read = {member.value: member for member in parts[0]}, _reader(parts[1])
        return lambda data: {keys[key]: read(value) for key, value in data.items() if key in keys}
    if _is_record(kind):
        return _record_reader(kind)
    return origin or kind


def _record_reader(kind: Any) -> Callable[[Any], Any]:
    readers = {name: _reader(hint) for name, hint in get_type_hints(kind).items()}
    positions = POSITIONS.get(kind.__name__, "").split()

    def read(data: Any) -> Any:
        fields = data.items() if isinstance(data, dict) else zip(positions, data, strict=True)
        return kind(**{name: readers[name](value) for name, value in fields if name in readers})

    return read
