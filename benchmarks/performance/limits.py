"""How long it takes to refuse an input that is past a limit, with little memory to spare."""

import io
import resource
import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import psutil
from PIL import Image

from proctoring.enrolment.archives import MAX_ARCHIVE_BYTES, MAX_FILES, members_of_zip
from proctoring.enrolment.tables import BadFile
from proctoring.live.messages import BadMessage, parse
from proctoring.recognition.vision.images import MAX_FRAME_BYTES, MAX_PHOTO_BYTES, BadImage, check_frame, read_photo

SPARE_MB = 100


def measure(faces: Path) -> dict[str, Any]:
    with tempfile.TemporaryFile() as huge:
        huge.truncate(MAX_ARCHIVE_BYTES + 1)
        cases: dict[str, tuple[Callable[[Any], object], Any]] = {
            "frame too heavy": (check_frame, _image("JPEG", 320) + bytes(MAX_FRAME_BYTES)),
            "frame too large": (check_frame, _image("JPEG", 4000)),
            "frame not a JPEG": (check_frame, _image("PNG", 320)),
            "photo too heavy": (read_photo, _image("JPEG", 320) + bytes(MAX_PHOTO_BYTES)),
            "photo too large": (read_photo, _image("PNG", 8001)),
            "image bomb": (read_photo, _image("PNG", 30_000)),
            "archive too heavy": (members_of_zip, huge),
            "archive with too many files": (members_of_zip, _archive(MAX_FILES + 1, b"x")),
            "ZIP bomb": (members_of_zip, _archive(30, bytes(25 * 2**20))),
            "message too long": (parse, "[" * 1_000_000),
            "message too deep": (parse, "[" * 2000),
        }
        seconds = {name: _seconds_to_refuse(*case) for name, case in cases.items()}
    slowest = max(seconds, key=seconds.__getitem__)
    return {
        "cases": len(cases),
        "spare_mb": SPARE_MB,
        "slowest": slowest,
        "slowest_seconds": round(seconds[slowest], 3),
    }


def _seconds_to_refuse(read: Callable[[Any], object], data: Any) -> float:
    soft, hard = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + SPARE_MB * 10**6, hard))
    start = time.perf_counter()
    try:
        read(data)
    except (BadImage, BadFile, BadMessage) as refusal:
        print(" ", refusal)
        return time.perf_counter() - start
    finally:
        resource.setrlimit(resource.RLIMIT_AS, (soft, hard))
    raise AssertionError(f"{read.__name__} accepted an input that is past its limit")


def _image(kind: str, side: int) -> bytes:
    Image.new("1" if kind == "PNG" else "L", (side, side)).save(file := io.BytesIO(), kind)
    return file.getvalue()


def _archive(files: int, content: bytes) -> IO[bytes]:
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(files):
            archive.writestr(f"{number}.jpg", content)
    return file
