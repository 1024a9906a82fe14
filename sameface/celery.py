from celery import Celery

app = Celery("sameface", task_cls="sameface.deadlines:TaskWithDeadline")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
app.autodiscover_tasks()
