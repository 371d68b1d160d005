FROM python:3.14-slim

COPY requirements.txt /src/
RUN pip install --no-cache-dir --requirement /src/requirements.txt
COPY . /src
RUN pip install --no-cache-dir --no-deps /src \
    && useradd --system --create-home stylosite \
    && install --directory --owner stylosite /data /cache

USER stylosite
ENV STYLOSITE_HOME=/data STYLOSITE_CACHE=/cache PYTHONUNBUFFERED=1
EXPOSE 8000
CMD ["stylosite", "serve", "--host", "0.0.0.0", "--no-workers"]
