from celery import shared_task

from proctoring.people.models import Platform
from proctoring.rooms.duplicates import search_new_enrolments
from proctoring.rooms.models import RoomPhoto
from proctoring.rooms.photos import delete_old_drafts, give_up, label


@shared_task
def label_photo(photo_id: str) -> None:
    if photo := RoomPhoto.objects.filter(pk=photo_id, state=RoomPhoto.State.WAITING).first():
        try:
            label(photo)
        except Exception:
            give_up(photo)
            raise


@shared_task
def search_for_duplicates(platform_id: int) -> None:
    search_new_enrolments(Platform.objects.get(pk=platform_id))


@shared_task
def sweep() -> None:
    """Also catches up on students who agreed after they enrolled, and on searches that were lost on their way."""
    delete_old_drafts()
    for platform in Platform.objects.filter(search_switches__duplicate_search=True):
        search_new_enrolments(platform)
