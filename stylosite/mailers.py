"""EMAIL_URL as Django's MAILERS. django-environ gives it only as the settings that those replace."""

from typing import Any

import environ

TIMEOUT = 20


def mailers(url: str) -> dict[str, dict[str, Any]]:
    parsed = environ.Env.email_url_config(url)
    options = {
        "smtp": {
            "host": parsed["EMAIL_HOST"],
            "port": parsed["EMAIL_PORT"],
            "username": parsed["EMAIL_HOST_USER"],
            "password": parsed["EMAIL_HOST_PASSWORD"],
            "use_tls": parsed.get("EMAIL_USE_TLS"),
            "use_ssl": parsed.get("EMAIL_USE_SSL"),
            "timeout": TIMEOUT,
        },
        "filebased": {"file_path": parsed["EMAIL_FILE_PATH"]},
    }
    backend = parsed["EMAIL_BACKEND"]
    return {"default": {"BACKEND": backend, "OPTIONS": options.get(backend.split(".")[-2], {})}}
