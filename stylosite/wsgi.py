from django.core.wsgi import get_wsgi_application

import stylosite.celery  # noqa: F401 - names the settings, and the broker that wake-ups go to

application = get_wsgi_application()
