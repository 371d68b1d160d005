"""Servers and workers for people who have none: started when needed, shared, and stopped after use."""

from stylosite.embedded.servers import services
from stylosite.embedded.worker import workers

__all__ = ["services", "workers"]
