"""Build the zip that Moodle's plugin installer takes: `python moodle/build.py [FOLDER]`."""

import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

SOURCE = Path(__file__).parent / "quizaccess_sameface"


def build(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    target = folder / f"{SOURCE.name}.zip"
    with ZipFile(target, "w", ZIP_DEFLATED) as archive:
        for path in sorted(SOURCE.rglob("[!.]*")):
            # Moodle wants one top folder, named after the plugin without its type.
            archive.write(path, "sameface" / path.relative_to(SOURCE))
    return target


if __name__ == "__main__":
    print(build(Path(sys.argv[1] if len(sys.argv) > 1 else "dist")))
