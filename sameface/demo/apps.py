from django.apps import AppConfig


class DemoConfig(AppConfig):
    name = "sameface.demo"
    label = "practice"  # which its tables are named for
