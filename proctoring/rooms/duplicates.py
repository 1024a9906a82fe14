"""One face under several accounts, the mark of a paid stand-in."""

import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager

import numpy as np
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy

from proctoring.attempts.references import CACHE_SECONDS
from proctoring.audit.changes import Change
from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.enrolment.models import Enrolment
from proctoring.people.models import Person, Platform
from proctoring.recognition.judging.gallery import Gallery
from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.pipeline.identify import centroid
from proctoring.rooms.codes import CodeIndex, pair_bar
from proctoring.rooms.models import LikelyPair, Search
from proctoring.rooms.switches import searchable_enrolments, switches_of

IDS_A_QUERY = 900
SEARCHES_A_ROUND = 500
"""Between two rounds, the index drops whoever has withdrawn."""

_indexes: dict[int, tuple[CodeIndex, threading.Timer]] = {}
_searching = threading.Lock()


def search_new_enrolments(platform: Platform) -> None:
    """Each enrolment is searched for once: when it is made, or when its owner later agrees to that."""
    waiting = _accounts(platform).filter(search=None).order_by("pk").values_list("pk", "engine")
    while switches_of(platform).duplicate_search and (batch := dict(waiting[:SEARCHES_A_ROUND])):
        with _index_of(platform) as index:
            pairs = [pair for pk, template in _centroids(batch) for pair in _pairs(index, pk, batch[pk], template)]
        with transaction.atomic():
            LikelyPair.objects.bulk_create(pairs, ignore_conflicts=True)
            Search.objects.bulk_create([Search(enrolment_id=pk) for pk in batch], ignore_conflicts=True)


def _accounts(platform: Platform) -> QuerySet[Enrolment]:
    """A second account that staff have joined to its main one is no secret."""
    return searchable_enrolments(platform).filter(person__same_as=None)


def _pairs(index: CodeIndex, pk: int, engine: str, template: np.ndarray) -> Iterator[LikelyPair]:
    for other, theirs in _centroids(set(index.nearest(template)) - {pk}):
        score = DEFAULT_POLICY.score(engine, float(template @ theirs))
        if score >= pair_bar(len(index.ids)):
            yield LikelyPair(newer_id=max(pk, other), older_id=min(pk, other), score=score)


def _centroids(ids: Collection[int]) -> Iterator[tuple[int, np.ndarray]]:
    ordered = sorted(ids)
    for start in range(0, len(ordered), IDS_A_QUERY):
        rows = Enrolment.objects.filter(pk__in=ordered[start : start + IDS_A_QUERY]).values_list("pk", "gallery")
        yield from ((pk, centroid(Gallery.from_bytes(bytes(gallery)))) for pk, gallery in rows if gallery)


@contextmanager
def _index_of(platform: Platform) -> Iterator[CodeIndex]:
    """Brought up to date at each use, and forgotten when unused, so that no erased template stays in memory."""
    with _searching:
        index, expiry = _indexes.pop(platform.pk, (CodeIndex(), None))
        if expiry:
            expiry.cancel()
        wanted = set(_accounts(platform).values_list("pk", flat=True))
        index.remove(index.ids - wanted)
        if missing := dict(_centroids(wanted - index.ids)):
            index.add(list(missing), np.array(list(missing.values())))
        yield index
        expiry = threading.Timer(CACHE_SECONDS, _indexes.pop, (platform.pk, None))
        expiry.daemon = True
        _indexes[platform.pk] = index, expiry
        expiry.start()


@transaction.atomic
def rule_on(pair: LikelyPair, officer: Person, ruling: str, reason: str) -> None:
    """The caller has locked `pair`. A ruling that this one replaces is kept, with its reason."""
    if pair.ruled_at:
        pair.earlier_rulings.create(
            ruling=pair.ruling, reason=pair.reason, ruled_by=pair.ruled_by, ruled_at=pair.ruled_at
        )
    change = Change(gettext_lazy("Ruling"), pair.ruling and LikelyPair.Ruling(pair.ruling), LikelyPair.Ruling(ruling))
    pair.ruling, pair.reason, pair.ruled_by, pair.ruled_at = ruling, reason, officer, timezone.now()
    pair.save()
    for enrolment in (pair.newer, pair.older):
        record(officer, Action.RULED_ON_PAIR, pair, subject=enrolment.person, changes=[change])
