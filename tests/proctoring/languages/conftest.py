import pytest

from tests.kit.languages import restarted_with, write_catalogue


@pytest.fixture
def own_catalogues(tmp_path):
    """Writes one of the institution's catalogues. Each must be written before its language is first read."""

    def write(language, translations, audience="student"):
        write_catalogue(tmp_path, language, audience, {(text, None): it for text, it in translations.items()})

    with restarted_with(SAMEFACE_LOCALE=tmp_path):
        yield write
