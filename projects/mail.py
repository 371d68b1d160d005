"""Mail is a courtesy: it leaves after the commit, on a thread of its own, and a failure is only logged."""

import logging
from threading import Thread

from django.conf import settings
from django.core.mail import EmailMessage
from django.db import transaction
from django.utils.text import Truncator

THREAD_NAME = "mail"
LONGEST_SUBJECT = 150

logger = logging.getLogger(__name__)


def is_set_up() -> bool:
    return settings.MAILERS["default"]["BACKEND"] != "django.core.mail.backends.dummy.EmailBackend"


def link(path: str) -> str:
    return f"{settings.SITE_URL}{path}"


def send(*, to: str, subject: str, body: str) -> None:
    """As plain text, so that markup in a name stays text."""
    if to and is_set_up():
        one_line = Truncator(" ".join(subject.split())).chars(LONGEST_SUBJECT)
        message = EmailMessage(one_line, body, to=[to])
        transaction.on_commit(Thread(target=_deliver, args=[message], name=THREAD_NAME, daemon=True).start)


def _deliver(message: EmailMessage) -> None:
    try:
        message.send()
    except (OSError, ValueError) as error:
        logger.warning("Mail to %s was not sent: %s", message.to[0], error)
