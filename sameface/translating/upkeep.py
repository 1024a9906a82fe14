"""Brings a catalogue file up to date with the code, and says what is wrong with one."""

from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog, Message, pofile

from proctoring.languages.catalogues import is_translated, read
from proctoring.languages.placeholders import fault_in


def update(file: Path, marked: Catalog) -> None:
    """New strings come in empty, and those that the code no longer has go. So a changed one is translated afresh."""
    catalogue = read(file) if file.exists() else Catalog(file.parent.name, header_comment="#", fuzzy=False)
    dates = catalogue.creation_date, catalogue.revision_date
    catalogue.update(marked, no_fuzzy_matching=True)
    catalogue.project, (catalogue.creation_date, catalogue.revision_date) = "Sameface", dates
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("wb") as opened:
        pofile.write_po(opened, catalogue, width=0, ignore_obsolete=True, include_lineno=False)


def faults(file: Path, marked: Catalog | None = None) -> Iterator[str]:
    """Given the marked strings, it must have them all, and no others."""
    catalogue = read(file)
    for message in catalogue:
        if is_translated(message) and (fault := fault_in(message, catalogue.num_plurals)):
            yield fault
        if marked and message.id and not _has(marked, message):
            yield f"Outdated: {message.id!r}"
    for message in marked or []:
        if message.id and not (_has(catalogue, message) and is_translated(catalogue.get(message.id, message.context))):
            yield f"Untranslated: {message.id!r}"


def _has(catalogue: Catalog, message: Message) -> bool:
    """A catalogue finds a message by its singular alone."""
    found = catalogue.get(message.id, message.context)
    return found is not None and found.id == message.id
