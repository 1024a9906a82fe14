"""How far a request has got, worked out from what is stored now."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from proctoring.privacy.holds import Held, holding_up
from proctoring.privacy.models import Request
from proctoring.privacy.removal import summary


class ErasureState(TextChoices):
    WAITING = "waiting", _("Waiting on a hold")
    DUE = "due", _("Hold ended; finishes within the hour")
    DONE = "done", _("Done")


@dataclass(frozen=True)
class Progress:
    request: Request
    held: list[Held]

    @property
    def state(self) -> ErasureState:
        if self.request.completed_at:
            return ErasureState.DONE
        return ErasureState.WAITING if self.held else ErasureState.DUE

    @property
    def erased(self) -> str:
        """As a sentence."""
        done = self.state == ErasureState.DONE
        if not any(self.request.removed.values()):
            return str(_("There was nothing to erase.") if done else _("Nothing has been erased yet."))
        return (_("Erased: %s.") if done else _("Erased so far: %s.")) % summary(self.request.removed)

    @property
    def may_be_set_aside(self) -> bool:
        return any(hold.may_be_set_aside for hold in self.held)


def progress_of(requests: Iterable[Request]) -> list[Progress]:
    return [Progress(request, held) for request, held in holding_up(requests).items()]
