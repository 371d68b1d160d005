"""Settings come from the environment; docs/reference/deploying.md lists the variables."""

from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
import environ

from projects.release import release
from stylosite.embedded.home import secret_key
from stylosite.mailers import mailers

# Lets annotations such as ModelAdmin[Text] stand at run time.
django_stubs_ext.monkeypatch()

env = environ.Env()
PACKAGE = Path(__file__).resolve().parent

SECRET_KEY = env.str("SECRET_KEY", "") or secret_key()
DEBUG = False
HTTPS = env.bool("STYLOSITE_HTTPS", False)
PUBLIC_HOSTS = env.list("ALLOWED_HOSTS", default=[])
ALLOWED_HOSTS = ["localhost", "127.0.0.1", *PUBLIC_HOSTS]
# For links in mail, which a worker sends with no request at hand.
SITE_URL = env.str("SITE_URL", "").rstrip("/") or (
    f"{'https' if HTTPS else 'http'}://{(PUBLIC_HOSTS or ['127.0.0.1:8000'])[0].lstrip('.')}"
)
CSRF_TRUSTED_ORIGINS = env.list("CSRF_TRUSTED_ORIGINS", default=[])

if HTTPS:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^health$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
# Throttling counts by the address that the nearest of these proxies saw, not by the proxy's own.
ALLAUTH_TRUSTED_PROXY_COUNT = int(env.str("STYLOSITE_PROXIES", "") or HTTPS)

INSTALLED_APPS = [
    "projects",
    "corpora",
    "analysis",
    "stylosite.api",
    "ninja",
    "unfold",
    # The URLs load its pages, which commands then need not import.
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "django_htmx",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "stylosite.middleware.content_security_policy",
    "stylosite.middleware.json_api_errors",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "projects.resending.LoginRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "stylosite.middleware.limited_bodies",
    "stylosite.middleware.spooled_admin_uploads",
    "projects.resending.OnceOnly",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "stylosite.middleware.parts_cached_apart",
]

ROOT_URLCONF = "stylosite.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [PACKAGE.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "projects.context.site",
            ]
        },
    }
]

# The defaults only serve tools that read the settings without connecting, such as mypy.
DATABASES = {"default": env.db("DATABASE_URL", default="postgresql:///stylosite")}
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
# Binding on the server sends texts and packed arrays as they are, not as escaped SQL.
DATABASES["default"].setdefault("OPTIONS", {})["server_side_binding"] = True
# A database machine that vanishes must not hang a worker or a request for hours. The URL's own values win.
_PATIENCE = {"connect_timeout": 10, "keepalives_idle": 30, "keepalives_interval": 10, "keepalives_count": 3}
DATABASES["default"]["OPTIONS"] = _PATIENCE | {"tcp_user_timeout": 60_000} | DATABASES["default"]["OPTIONS"]
DATABASES["default"]["OPTIONS"].setdefault("application_name", f"stylosite site {release()}")
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# Sign-in throttling must count across processes, and must not depend on the broker.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}

CELERY_BROKER_URL = env.str("REDIS_URL", "redis://localhost")
if CELERY_BROKER_URL.startswith("rediss:") and "ssl_cert_reqs=" not in CELERY_BROKER_URL:
    # Kombu would accept any certificate.
    CELERY_BROKER_URL += f"{'&' if urlsplit(CELERY_BROKER_URL).query else '?'}ssl_cert_reqs=required"
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
# Or Celery would close the database connection after every shift.
CELERY_DB_REUSE_MAX = 1000
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_MAX_MEMORY_PER_CHILD = 900_000
CELERY_WORKER_PREFETCH_MULTIPLIER = 1

AUTH_USER_MODEL = "projects.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}"}
    for name in ("MinimumLengthValidator", "CommonPasswordValidator", "UserAttributeSimilarityValidator")
]
ACCOUNT_ADAPTER = "projects.accounts.AccountAdapter"
ACCOUNT_EMAIL_VERIFICATION = "optional"
ACCOUNT_FORMS = {
    "add_email": "projects.addresses.ChangeAddressForm",
    "reset_password": "projects.addresses.ResetPasswordForm",
}
ACCOUNT_CHANGE_EMAIL = ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_EMAIL_SUBJECT_PREFIX = "Stylosite: "
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
OPEN_SIGN_UP = env.bool("STYLOSITE_OPEN_SIGN_UP", False)

OIDC_ISSUER = env.str("OIDC_ISSUER", "").rstrip("/")
OIDC_NAME = env.str("OIDC_NAME", "") or "single sign-on"
OIDC_OPEN_SIGN_UP = env.bool("OIDC_OPEN_SIGN_UP", False)
if OIDC_ISSUER:
    INSTALLED_APPS += ["allauth.socialaccount", "allauth.socialaccount.providers.openid_connect"]
    MIDDLEWARE += ["projects.oidc.ProviderFailures"]
    SOCIALACCOUNT_ADAPTER = "projects.oidc.Adapter"
    _provider = {
        "provider_id": "provider",
        "name": OIDC_NAME,
        "client_id": env.str("OIDC_CLIENT_ID"),
        "secret": env.str("OIDC_CLIENT_SECRET", ""),
        "settings": {"server_url": OIDC_ISSUER, "oauth_pkce_enabled": True},
    }
    SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [_provider]}}

LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
MAILERS = mailers(env.str("EMAIL_URL", "") or "dummymail://")
DEFAULT_FROM_EMAIL = env.str("EMAIL_FROM", "") or f"Stylosite <stylosite@{urlsplit(SITE_URL).hostname}>"

STATIC_URL = "/static/"
STATICFILES_DIRS = [PACKAGE / "static"]
WHITENOISE_USE_FINDERS = True
DATA_UPLOAD_MAX_NUMBER_FILES = 10_000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000

LANGUAGE_CODE = "en-gb"
TIME_ZONE = env.str("TIME_ZONE", "UTC")
_SHADES = (50, *range(100, 1000, 100), 950)
UNFOLD = {
    "SITE_TITLE": "Stylosite",
    "SITE_HEADER": "Stylosite",
    "SITE_SYMBOL": "history_edu",
    "SITE_FAVICONS": [{"rel": "icon", "type": "image/svg+xml", "href": f"{STATIC_URL}stylosite/icon.svg"}],
    "COLORS": {
        "primary": {
            shade: f"oklch({lightness}% {0.1 - abs(shade - 550) / 6000:.3f} 237)"
            for shade, lightness in zip(_SHADES, (97, 94, 89, 83, 76, 68, 47, 41, 35, 30, 24), strict=True)
        }
    },
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django.request": {"level": "ERROR"}},
}
