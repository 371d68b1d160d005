import os

from celery import Celery

from projects.jobs.wake import Sweeper

os.environ["DJANGO_SETTINGS_MODULE"] = "stylosite.settings"
# Django's checks would load every page's code into each worker.
os.environ["CELERY_SKIP_CHECKS"] = "1"

app = Celery("stylosite")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.steps["consumer"].add(Sweeper)
