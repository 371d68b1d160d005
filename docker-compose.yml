# Stylosite for a team. Copy .env.example to .env, fill it in, then: docker compose up --build --detach
name: stylosite

x-stylosite: &stylosite
  build: .
  init: true
  restart: unless-stopped
  environment:
    SECRET_KEY: ${SECRET_KEY:?set SECRET_KEY in .env}
    DATABASE_URL: postgresql://stylosite:${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}@postgres:5432/stylosite
    REDIS_URL: redis://:${REDIS_PASSWORD:?set REDIS_PASSWORD in .env}@redis:6379/0
    ALLOWED_HOSTS: ${ALLOWED_HOSTS:?set ALLOWED_HOSTS in .env}
    CSRF_TRUSTED_ORIGINS: ${CSRF_TRUSTED_ORIGINS:-}
    STYLOSITE_HTTPS: ${STYLOSITE_HTTPS:-true}
    STYLOSITE_WORKERS: ${STYLOSITE_WORKERS:-}
    STYLOSITE_WORKER_MB: ${STYLOSITE_WORKER_MB:-}
    STYLOSITE_VECTORS_MB: ${STYLOSITE_VECTORS_MB:-}
    STYLOSITE_MODELS: ${STYLOSITE_MODELS:-}
    EMAIL_URL: ${EMAIL_URL:-}
    EMAIL_FROM: ${EMAIL_FROM:-}
    SITE_URL: ${SITE_URL:-}
    STYLOSITE_PROXIES: ${STYLOSITE_PROXIES:-}
    STYLOSITE_OPEN_SIGN_UP: ${STYLOSITE_OPEN_SIGN_UP:-}
    OIDC_ISSUER: ${OIDC_ISSUER:-}
    OIDC_CLIENT_ID: ${OIDC_CLIENT_ID:-}
    OIDC_CLIENT_SECRET: ${OIDC_CLIENT_SECRET:-}
    OIDC_NAME: ${OIDC_NAME:-}
    OIDC_OPEN_SIGN_UP: ${OIDC_OPEN_SIGN_UP:-}
    TIME_ZONE: ${TIME_ZONE:-UTC}
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

services:
  web:
    <<: *stylosite
    command: [stylosite, serve, --host, 0.0.0.0, --no-workers]
    ports:
      - ${PUBLISH:-127.0.0.1:8000}:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health')"]
      interval: 15s
      timeout: 10s
      start_period: 60s

  worker:
    <<: *stylosite
    command: [stylosite, worker]
    volumes:
      - models:/cache
    healthcheck:
      test:
        - CMD-SHELL
        - celery --broker "$$REDIS_URL" inspect ping --timeout 10 --destination "celery@$$(hostname)"
      interval: 60s
      timeout: 30s
      start_period: 60s

  postgres:
    image: postgres:18
    restart: unless-stopped
    command: [postgres, --max_connections=200, --max_wal_size=2GB, --default_toast_compression=lz4, --jit=off]
    shm_size: 256mb
    environment:
      POSTGRES_USER: stylosite
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes:
      - database:/var/lib/postgresql
    healthcheck:
      # Over TCP, because the image's first-run server answers on its socket before the database exists.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, stylosite]
      interval: 5s
      start_period: 30s

  # Valkey speaks Redis's protocol. It carries only wake-ups, so it keeps nothing on disk.
  redis:
    image: valkey/valkey:9
    restart: unless-stopped
    command: [valkey-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set REDIS_PASSWORD in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set REDIS_PASSWORD in .env}
    healthcheck:
      test: [CMD-SHELL, valkey-cli ping | grep -q PONG]
      interval: 5s

volumes:
  database:
  models:
