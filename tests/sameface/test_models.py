import pytest
from django.core.management import CommandError, call_command

from tests import needs


def test_a_full_folder_is_verified_without_a_download(settings, capsys):
    settings.SAMEFACE_MODELS = needs.model_folder()
    call_command("models")
    assert "verified" in capsys.readouterr().out


def test_checking_an_empty_folder_names_what_is_missing(settings, tmp_path):
    settings.SAMEFACE_MODELS = tmp_path
    with pytest.raises(CommandError, match="face_recognition_sface"):
        call_command("models", "--check")
