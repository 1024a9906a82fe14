"""The plugin's translations are whole and current. Each line ends with the CRC-32 of the English it translates."""

import re
import zlib

import pytest

from tests import needs

LANG = needs.ROOT / "moodle/quizaccess_sameface/lang"
LANGUAGES = ["es", "pt_br", "fr", "de", "id", "ar", "zh_cn"]
FOR_STAFF_TOO = {"es"}
STAFF_ONLY = re.compile(
    r"(bulk|cachedef_|count|event|menu|opentoall|outage|privacy:|requireagain|sameface:|seb|setting|task).*|record|results"
)
"""Any other string is taken to be one that a student can meet."""


def source_of(language):
    return (LANG / language / "quizaccess_sameface.php").read_text()


def strings_in(source):
    """Each key's text and checksum."""
    found = re.findall(r"^\$string\['(.+?)'\] = '((?:[^'\\]|\\.)*)';(?: // (\w+))?$", source, re.MULTILINE)
    strings = {key: (text, checksum) for key, text, checksum in found}
    assert len(strings) == source.count("$string["), "A key is repeated, or a line is not in the usual form."
    return strings


def faults(english, translation, for_staff=False):
    def marks(text):
        return sorted(re.findall(r"\{\$a(?:->\w+)?\}|[{}$<>]", text))

    originals, strings = strings_in(english), strings_in(translation)
    found = dict.fromkeys(strings.keys() - originals.keys(), "unknown")
    for key, (original, _) in originals.items():
        text, checksum = strings.get(key, ("", ""))
        if not text.strip():
            if for_staff or key in strings or not STAFF_ONLY.fullmatch(key):
                found[key] = "missing"
        elif checksum != (wanted := f"{zlib.crc32(original.encode()):08x}"):
            found[key] = f"outdated: translate it again, and end its line with // {wanted}"
        elif marks(text) != marks(original):
            found[key] = "placeholders"
    return found


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_language_has_its_strings_as_the_english_now_stands(language):
    assert faults(source_of("en"), source_of(language), language in FOR_STAFF_TOO) == {}
    assert "Model-translated" in source_of(language)


def test_each_kind_of_fault_is_found():
    english, french = source_of("en"), source_of("fr")
    assert faults(english + "$string['new'] = 'New';\n", french) == {"new": "missing"}
    assert faults(english, french + "$string['old'] = 'Vieux'; // 0\n") == {"old": "unknown"}
    assert faults(english.replace("'Leave'", "'Go'"), french)["leave"].startswith("outdated")
    assert faults(english, french.replace("({$a})", "({a})")) == {"staterefused": "placeholders"}
    assert faults(english, french, for_staff=True)["results"] == "missing"
