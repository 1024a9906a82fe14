from django.apps import AppConfig


class RoomsConfig(AppConfig):
    name = "proctoring.rooms"

    def ready(self) -> None:
        from proctoring.rooms.wiring import connect

        connect()
