"""Stylometry with no server: it imports nothing of Django, Celery or a database."""
