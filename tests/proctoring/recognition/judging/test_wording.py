import pytest

from proctoring.attempts.models.incident_kinds import incident_sentence
from proctoring.attempts.wording import advice_text, prompt_text, refusal_text
from proctoring.recognition.judging.challenge import Prompt, Refusal
from proctoring.recognition.judging.verdicts import Advice, IncidentKind


@pytest.mark.parametrize(("words", "text"), [(Advice, advice_text), (Prompt, prompt_text), (Refusal, refusal_text)])
def test_every_word_has_a_text_of_its_own(words, text):
    assert len({text(word) for word in words}) == len(words)


@pytest.mark.parametrize("kind", IncidentKind)
def test_every_incident_says_how_long_it_lasted_even_with_no_figures(kind):
    assert "45 seconds" in incident_sentence(kind, 45, {})


@pytest.mark.parametrize(
    ("figures", "part"),
    [
        ({"resumed": 1}, "before the second look"),
        ({"frozen": 1}, "same picture"),
        ({"looped": 1}, "9 pictures"),
        ({"liveness": 0.01}, "0.01"),
    ],
)
def test_a_spoof_says_which_test_raised_it(figures, part):
    assert part in incident_sentence(IncidentKind.SPOOF, 45, figures | {"looks": 9})
