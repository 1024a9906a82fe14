import time

from celery import shared_task
from django.conf import settings
from redis import Redis

from proctoring.vault.sealing import WrongKey, unseal

REPLY_LIFE_SECONDS = 60


def redis_client() -> Redis:
    return Redis.from_url(settings.CELERY_BROKER_URL, socket_connect_timeout=3, socket_timeout=30)


@shared_task
def echo(reply_to: str, sealed: bytes) -> None:
    """Replies with how far this worker's clock is from Redis's, and with its engine if it could open `sealed`."""
    try:
        unseal(sealed)
        engine = settings.SAMEFACE_ENGINE
    except WrongKey:
        engine = ""
    with redis_client() as redis:
        reply = f"{seconds_ahead_of(redis)} {engine}"
        redis.pipeline().rpush(reply_to, reply).expire(reply_to, REPLY_LIFE_SECONDS).execute()


def seconds_ahead_of(redis: Redis) -> float:
    seconds, microseconds = redis.time()
    return time.time() - seconds - microseconds / 1e6
