from projects import lookups  # noqa: F401 (it registers them)
from projects.models.jobs import FilePart, Job, Transfer, Unit
from projects.models.projects import Membership, Project, User
from projects.models.teamwork import Activity, Invitation, Notice

__all__ = [
    "Activity",
    "FilePart",
    "Invitation",
    "Job",
    "Membership",
    "Notice",
    "Project",
    "Transfer",
    "Unit",
    "User",
]
