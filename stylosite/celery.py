import os

from celery import Celery

from projects.jobs.wake import Sweeper

os.environ["DJANGO_SETTINGS_MODULE"] = "stylosite.settings"

app = Celery("stylosite")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.steps["consumer"].add(Sweeper)
