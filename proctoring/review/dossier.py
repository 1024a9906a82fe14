"""All that is known of one attempt, read in a fixed number of queries, for its pages and its case file."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from django.db.models import Prefetch, prefetch_related_objects
from django.utils.translation import get_language_bidi, ngettext, pgettext
from django.utils.translation import gettext as _

from proctoring.attempts.models import (
    Allowance,
    Attempt,
    Basis,
    Cause,
    Check,
    Confirmation,
    Evidence,
    Incident,
    Message,
    SecondLook,
    Sitting,
)
from proctoring.attempts.models.sittings import UNLIKE_PREDECESSOR
from proctoring.attempts.record import timeline_of
from proctoring.attempts.timeline import Mark, Timeline, moment_of, second_of
from proctoring.enrolment.models import Consent, Enrolment
from proctoring.languages.times import moment
from proctoring.recognition.judging.verdicts import IncidentKind
from proctoring.review.cases import case_of
from proctoring.review.chart import Lane, lanes_of, share_through
from proctoring.review.models import Case, Decision, Reply
from proctoring.review.pictures import (
    Picture,
    enrolments_of,
    official_photos_of,
    picture_of_check,
    picture_of_evidence,
    references_of,
)


@dataclass(frozen=True)
class Episode:
    """An incident with its pictures. Numbers follow the order in time."""

    number: int
    incident: Incident
    reference: Picture | None
    """What its sitting's frames were being compared with."""
    by_own_face: bool
    pictures: list[Picture]
    left: float
    right: float
    """Shares of the timeline."""

    @property
    def start(self) -> datetime:
        return moment_of(self.incident.start)

    @property
    def end(self) -> datetime:
        return moment_of(self.incident.end)

    @property
    def counts(self) -> bool:
        return self.incident.standing == Incident.Standing.COUNTS

    @property
    def remark(self) -> str:
        standings: dict[str, str] = {
            Incident.Standing.ALLOWED: _("This was allowed, so it does not count."),
            Incident.Standing.OUTSIDE: _("This fell before or after the attempt, so it does not count."),
        }
        late = _("It was found in pictures that the browser kept while offline and sent later.")
        remarks = {
            standings.get(self.incident.standing, ""): True,
            late: self.incident.late,
            _("It was compared with the face first seen, and not with an enrolment."): (
                self.by_own_face and self.incident.kind == IncidentKind.DIFFERENT_PERSON
            ),
        }
        return " ".join(text for text, applies in remarks.items() if text and applies)


@dataclass(frozen=True)
class Event:
    """One line of a case's history, or one message."""

    at: datetime
    title: str
    by: str
    text: str
    from_student: bool


@dataclass(frozen=True)
class Dossier:
    attempt: Attempt
    case: Case
    timeline: Timeline
    lanes: list[Lane]
    episodes: list[Episode]
    enrolments: list[Enrolment]
    references: list[Picture]
    """The enrolments and official photos, and the faces that sittings were compared with instead."""
    checks: list[tuple[Check, Picture]]
    sittings: list[Sitting]
    confirmations: list[Confirmation]
    second_looks: list[SecondLook]
    routine: list[Picture]
    history: list[Event]
    messages: list[Event]

    @property
    def start(self) -> datetime:
        return moment_of(self.timeline.start)

    @property
    def end(self) -> datetime:
        return moment_of(self.timeline.end)

    @property
    def counted(self) -> list[Episode]:
        return sorted((e for e in self.episodes if e.counts), key=lambda episode: -episode.incident.severity)

    @property
    def uncounted(self) -> list[Episode]:
        return [episode for episode in self.episodes if not episode.counts]

    @property
    def second_look_marks(self) -> list[tuple[SecondLook, float]]:
        """Each with its share of the timeline."""
        return [(it, share_through(self.timeline, it.settled or it.asked or it.since)) for it in self.second_looks]

    @property
    def our_seconds(self) -> int:
        return sum(lane.seconds for lane in self.lanes if lane.mark is Mark.ERROR)

    @property
    def check_pictures(self) -> list[Picture]:
        """A try that never showed a face has no picture, which is not the same as a deleted one."""
        return [picture for check, picture in self.checks if picture.file or (check.passed and not check.enrolling)]

    @property
    def comings_and_goings(self) -> list[tuple[datetime, str]]:
        """Each enrolment and failed try, and why each sitting opened and closed."""
        lines = [
            (check.at, f"{_('Enrolment failed.') if check.enrolling else _('Check failed.')} {check.refusal_sentence}")
            for check, _picture in self.checks
            if not check.passed
        ]
        lines += [(it.at, _("A face was enrolled.")) for it, _picture in self.checks if it.passed and it.enrolling]
        for number, sitting in enumerate(self.sittings, 1):
            known = {"n": number, "basis": sitting.get_basis_display(), "closure": sitting.get_closure_display()}
            opened = _("Sitting %(n)d opened. %(basis)s.") % known
            if number > 1 and sitting.device != self.sittings[number - 2].device:
                opened += " " + _("This was another browser, or a new login.")
            lines.append((sitting.opened_at, opened))
            named = _("The browser named its camera “%s”. That is only a hint: a browser can give any name.")
            lines += [
                (max(moment_of(second), sitting.opened_at), named % name) for second, name in sitting.cameras if name
            ]
            if sitting.own_face_at:
                lines.append((sitting.own_face_at, _("Later pictures were compared with the face seen now.")))
            if sitting.excused_at:
                lines.append((sitting.excused_at, f"{Basis(sitting.excused_for).label}."))
            if sitting.closed_at:
                lines.append((sitting.closed_at, _("Sitting %(n)d closed. %(closure)s.") % known))
        for look in self.second_looks:
            lines.append((moment_of(look.since), look.reason))
            lines.append((moment_of(look.settled or look.asked or look.since), look.outcome))
        lines += [(confirmation.at, self._vouching(confirmation)) for confirmation in self.confirmations]
        return sorted(lines, key=lambda line: line[0])

    @property
    def cautions(self) -> list[str]:
        attempt = self.attempt
        cautions = {
            _("The student never submitted. The LMS ended the attempt."): attempt.abandoned,
            _("An instructor had opened this quiz to everyone."): attempt.opened_to_all,
            _("The outage switch had opened every quiz in the LMS."): attempt.site_opened,
            _("The LMS saved answers from a login other than the one being watched."): attempt.saved_elsewhere,
            str(Cause.OTHER_BROWSER.label): attempt.other_browser,
            str(Cause.PROCTORING_OFF.label): attempt.proctoring_off,
            _("The student enrolled again after withdrawing consent."): any(
                enrolment.follows == Enrolment.Follows.WITHDRAWAL for enrolment in self.enrolments
            ),
            str(UNLIKE_PREDECESSOR): any(enrolment.like_predecessor is False for enrolment in self.enrolments),
        }
        return [text for text, applies in cautions.items() if applies and text not in attempt.qualification]

    @property
    def facts(self) -> list[tuple[str, str]]:
        """What was in force."""
        attempt = self.attempt
        # After an Arabic word, "2-c7f3" would be set as "c7f3-2".
        mark = "\N{LEFT-TO-RIGHT MARK}" if get_language_bidi() else ""
        engine = {"engine": attempt.engine, "policy": mark + attempt.policy}
        facts = {
            _("Started"): moment(attempt.started_at) or _("Not confirmed by the LMS"),
            _("Ended"): moment(attempt.ended_at) or _("Not confirmed by the LMS"),
            _("LMS attempt"): _("%(name)s (id %(id)s)") % {"name": attempt.number, "id": attempt.lms_id}
            if attempt.lms_id
            else str(attempt.number),
            _("Identity checked"): _each(map(_how_checked, self.sittings)) or _("Not checked"),
            pgettext("what the student might do", "Allowed"): "; ".join(
                str(Allowance(name).label) for name in attempt.allowances
            )
            or _("No exceptions"),
            _("Consent"): _each(_consent(sitting.consent) for sitting in self.sittings) or _consent(None),
            _("Enrolment"): _enrolments(self.enrolments),
            _("Engine"): attempt.engine and _("%(engine)s, policy %(policy)s") % engine,
        }
        return [(name, value) for name, value in facts.items() if value]

    def _vouching(self, confirmation: Confirmation) -> str:
        covered = [str(n) for n, sitting in enumerate(self.sittings, 1) if sitting.confirmation_id == confirmation.pk]
        known = {"by": confirmation.by or _("A former member of staff"), "numbers": ", ".join(covered)}
        if covered:
            text = ngettext(
                "%(by)s vouched for the student in sitting %(numbers)s.",
                "%(by)s vouched for the student in sittings %(numbers)s.",
                len(covered),
            )
        else:
            text = _("%(by)s vouched for the student. That covers no sitting.")
        return " ".join(filter(None, [text % known, confirmation.how and _("How they checked: %s") % confirmation.how]))


def dossier_of(attempt: Attempt, for_staff: bool = False, with_replies: bool = True) -> Dossier:
    """A reply may speak of health or family, so only officers and the student read those."""
    checks = Prefetch("checks", Check.objects.defer("faces").order_by("at", "pk"))
    with_consent = Prefetch("sittings", Sitting.objects.select_related("consent__notice"))
    prefetch_related_objects([attempt], with_consent, "incidents", "evidence", checks)
    timeline, sittings, enrolments = timeline_of(attempt), list(attempt.sittings.all()), enrolments_of(attempt)
    portraits, own_faces = references_of(enrolments), {}
    frames: defaultdict[int | None, list[Picture]] = defaultdict(list)
    for frame in attempt.evidence.all():
        if frame.moment == Evidence.Moment.OWN_FACE:
            own_faces[frame.second] = picture_of_evidence(frame)
        else:
            frames[frame.incident_id].append(picture_of_evidence(frame))

    def reference_at(second: int) -> tuple[Picture | None, bool]:
        sitting = next((it for it in reversed(sittings) if second_of(it.opened_at) <= second), None)
        if sitting and sitting.own_face_at and second_of(sitting.own_face_at) <= second:
            return own_faces.get(second_of(sitting.own_face_at)), True
        return portraits.get(sitting.enrolment_id or 0) if sitting else None, False

    episodes = [
        Episode(
            n, it, *reference_at(it.raised), frames[it.pk], *(share_through(timeline, s) for s in (it.start, it.end))
        )
        for n, it in enumerate(attempt.incidents.all(), 1)
    ]
    return Dossier(
        attempt=attempt,
        case=case_of(attempt),
        timeline=timeline,
        lanes=lanes_of(timeline),
        episodes=episodes,
        enrolments=enrolments,
        references=[*portraits.values(), *(official_photos_of(enrolments) if for_staff else []), *own_faces.values()],
        checks=[(check, picture_of_check(check)) for check in attempt.checks.all()],
        sittings=sittings,
        confirmations=list(attempt.confirmations.select_related("by")),
        second_looks=list(SecondLook.objects.filter(sitting__attempt=attempt)),
        routine=frames[None],
        history=_history(attempt, episodes, with_replies),
        messages=[_said(attempt, message) for message in attempt.messages.select_related("by")],
    )


def _said(attempt: Attempt, message: Message) -> Event:
    asked = message.kind == Message.Kind.REQUEST
    by = attempt.person if asked else message.by or _("A former member of staff")
    return Event(message.at, message.get_kind_display(), str(by), message.text, asked)


def _history(attempt: Attempt, episodes: list[Episode], with_replies: bool) -> list[Event]:
    events = []
    for decision in Decision.objects.filter(case=attempt.pk).select_related("by"):
        nobody = "Sameface" if decision.kind == Decision.Kind.REOPENED else _("A former member of staff")
        title = _("%s, along with other cases") % decision if decision.in_bulk else str(decision)
        events.append(Event(decision.at, title, str(decision.by or nobody), decision.reason, False))
    numbers = {episode.incident.pk: episode.number for episode in episodes}
    for reply in Reply.objects.filter(case=attempt.pk):
        title = _("The student explained incident %d") % numbers[reply.incident_id] if reply.incident_id else str(reply)
        by = _("%s, through a link") % attempt.person if reply.by_link else str(attempt.person)
        events.append(Event(reply.at, title, by, reply.text if with_replies else "", True))
    return sorted(events, key=lambda event: event.at)


def _each(sentences: Iterable[str]) -> str:
    """One for each sitting, in order, and said once where they are the same."""
    return _(". Then: ").join(sentence for sentence, _same in groupby(sentences))


def _how_checked(sitting: Sitting) -> str:
    if sitting.basis == Basis.CHECKED:
        if sitting.excused_at:
            return _("At the start, and until the camera was lost")
        return _("At the start, and in the pictures that followed") if sitting.watched else _("At the start only")
    how = _("By staff, with no face check") if sitting.confirmation_id else _("No check was passed")
    if sitting.own_face_at:
        return _("%s; the face was compared with itself") % how
    if sitting.watched and sitting.enrolment_id and sitting.basis != Basis.STAFF:
        return _("%s; pictures were compared with the enrolment") % how
    return how


def _consent(consent: Consent | None) -> str:
    if consent is None:
        return _("None on record")
    known = {"answer": consent.get_answer_display(), "at": moment(consent.at), "version": consent.notice.version}
    return _("%(answer)s on %(at)s, to version %(version)d of the notice") % known


def _enrolments(enrolments: list[Enrolment]) -> str:
    if len(enrolments) < 2:
        return _enrolment(enrolments[0]) if enrolments else _("None was used")
    return " ".join(f"({number}) {_enrolment(enrolment)}." for number, enrolment in enumerate(enrolments, 1))


def _enrolment(enrolment: Enrolment) -> str:
    if enrolment.status == Enrolment.Status.UNCONFIRMED:
        return _("Not confirmed: nobody has checked that the enrolled face is this student's")
    known = {"status": enrolment.get_status_display(), "by": enrolment.ruled_by, "at": moment(enrolment.ruled_at)}
    if enrolment.ruled_by:
        return _("%(status)s by %(by)s on %(at)s") % known
    if enrolment.inherited:
        return _("Confirmed by a match with the student's earlier, confirmed enrolment on %(at)s") % known
    if enrolment.status == Enrolment.Status.CONFIRMED:
        return _("Confirmed by a match with the official photo on %(at)s") % known
    return enrolment.get_status_display()
