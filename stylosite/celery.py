import os

from celery import Celery

from stylolib.memory import collect_rarely

# The worker and the web server both start here.
collect_rarely()
os.environ["DJANGO_SETTINGS_MODULE"] = "stylosite.settings"

app = Celery("stylosite")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
# Celery's current app is per thread, and other threads would otherwise get one with no settings.
app.set_default()
