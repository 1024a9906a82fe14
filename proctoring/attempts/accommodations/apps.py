from django.apps import AppConfig


class AccommodationsConfig(AppConfig):
    name = "proctoring.attempts.accommodations"
    label = "desk"  # which its table is named for
