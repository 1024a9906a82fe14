import io
import subprocess
import sys
import tracemalloc
import unicodedata
import zipfile

import pytest

from proctoring.enrolment import archives
from proctoring.enrolment.archives import members_of_folder, members_of_zip
from proctoring.enrolment.pairing import pair_up
from proctoring.enrolment.tables import BadFile
from tests.needs import ROOT


def zipped(files, method=zipfile.ZIP_DEFLATED, **stated):
    """`stated` overwrites what the index says of each entry."""
    with zipfile.ZipFile(saved := io.BytesIO(), "w", method, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
            for field, value in stated.items():
                setattr(archive.getinfo(name), field, value)
    return saved


def with_raw_name(name):
    """Without the flag that says UTF-8, as a Mac and Windows write names."""
    stand_in = "x" * len(name)
    return io.BytesIO(zipped({stand_in: "face"}).getvalue().replace(stand_in.encode(), name))


def paired(file, roster=None):
    pairs = pair_up(members_of_zip(file), roster and roster.encode(), ["0042"])
    return {pair.line or pair.file_name: pair.fault or (pair.number, pair.member.read()) for pair in pairs}


def test_what_a_mac_or_windows_adds_is_ignored_and_names_may_be_in_upper_case():
    litter = dict.fromkeys(["__MACOSX/a/._007.JPG", "a/.DS_Store", "a/Thumbs.db", "a/", "a\\desktop.ini"], "")
    found = paired(zipped(litter | {"a/007.JPG": "1", "a\\S12.HEIC": "2"}))
    assert found == {"a/007.JPG": ("007", b"1"), "a/S12.HEIC": ("s12", b"2")}


@pytest.mark.parametrize("name", [unicodedata.normalize("NFD", "a/Zoë.jpg").encode(), "a\\Zoë.jpg".encode("cp850")])
def test_an_accented_name_from_a_mac_or_windows_meets_its_roster_line(name):
    assert paired(with_raw_name(name), "id,photo\n007,C:\\Photos\\ZOË.JPG") == {2: ("007", b"face")}


def test_a_roster_inside_the_archive_is_used():
    assert paired(zipped({"list.CSV": "id,file\n007,img1", "img1.png": "1"})) == {2: ("007", b"1")}


def test_each_doubtful_line_and_file_is_refused_with_its_own_cause():
    names = ["a.jpg", "b.jpg", "c.jpg", "x/d.jpg", "y/d.jpg", "e.jpg", "f.jpg", "0077.jpg", "spare.jpg"]
    lines = ["1,a", "1,b", "2,c", "3,c", "4,d.jpg", "5,gone", "42,e", "6,f", "6,f", "77,0077.jpg", "8,y/d.jpg"]
    found = paired(zipped(dict.fromkeys(names, "face")), "\n".join(["id,photo", *lines]))
    assert [found.pop(9), found.pop(12)] == [("6", b"face"), ("8", b"face")]
    causes = ["More than one photo"] * 2 + ["more than one student"] * 2 + ["Several files", "No file", "leading zeros"]
    causes += ["repeats", "leading zeros", "No line", "No line"]
    assert all(cause in fault for cause, fault in zip(causes, found.values(), strict=True)), found


REFUSED = {
    "not a ZIP": lambda: io.BytesIO(b"Rar!"),
    "password": lambda: zipped({"1.jpg": "x"}, flag_bits=1),
    "unusual compression": lambda: zipped({"1.jpg": "x"}, zipfile.ZIP_BZIP2),
    "50 times its size": lambda: zipped({"1.jpg": "x", "2.jpg": "x"}, file_size=2**25),
    "no photos": lambda: zipped({".DS_Store": ""}),
    "several tables": lambda: zipped({"1.jpg": "x", "a.csv": "", "b.xlsx": ""}),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_an_archive_that_cannot_be_taken_is_refused_with_the_cause(cause):
    with pytest.raises(BadFile, match=cause):
        paired(REFUSED[cause]())


@pytest.mark.parametrize("count", [11, 1100])
def test_too_many_files_are_refused(monkeypatch, count):
    monkeypatch.setattr(archives, "MAX_FILES", 10)
    assert len(members_of_zip(zipped({f"{n}.jpg": "" for n in range(10)}))) == 10
    with pytest.raises(BadFile, match="more than 10 files"):
        members_of_zip(zipped({f"{n}.jpg": "" for n in range(count)}))


def test_more_than_two_gigabytes_are_refused_unread(tmp_path):
    with (tmp_path / "1.jpg").open("w+b") as sparse:
        sparse.truncate(archives.MAX_ARCHIVE_BYTES + 1)
        for read in (lambda: members_of_zip(sparse), lambda: members_of_folder(tmp_path)):
            with pytest.raises(BadFile, match="more than 2 GB"):
                read()


def test_an_entry_that_lies_about_its_size_is_never_unpacked_past_it():
    [member] = members_of_zip(zipped({"1.jpg": bytes(2**26)}, file_size=1000))
    tracemalloc.start()
    with pytest.raises(BadFile, match="damaged"):
        member.read()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2**20


CAPPED = """
import resource, sys, django, psutil
from django.conf import settings
settings.configure()
django.setup()
from proctoring.enrolment.archives import members_of_zip
room = psutil.Process().memory_info().vms + 64 * 2**20
resource.setrlimit(resource.RLIMIT_AS, (room, room))
began = resource.getrusage(resource.RUSAGE_SELF).ru_utime
try:
    members_of_zip(open(sys.argv[1], "rb"))
except ValueError as refusal:
    print(resource.getrusage(resource.RUSAGE_SELF).ru_utime - began < 1, refusal)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="NOT RUN: needs Linux's limit on address space")
def test_a_zip_bomb_is_refused_within_a_cpu_second_under_a_memory_cap(tmp_path):
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("1.jpg", bytes(20 * 2**20))
        archive.filelist *= 10_000  # 200 GB, all from one entry
    command = [sys.executable, "-c", CAPPED, tmp_path / "bomb.zip"]
    said = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert said.stdout.startswith("True The archive unpacks to more than"), said.stderr
