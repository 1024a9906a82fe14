"""The stored form of galleries and states: a format version, and then MessagePack."""

from typing import Any

import msgpack


def pack(version: int, fields: object) -> bytes:
    return bytes([version]) + msgpack.packb(fields, use_single_float=True)


def unpack(version: int, data: bytes) -> Any:
    """The fields, with every sequence as a tuple."""
    if data[:1] != bytes([version]):
        raise ValueError(f"This release reads format {version}, and the data is in another.")
    return msgpack.unpackb(data[1:], use_list=False)
