from projects.models.jobs import Job, Unit
from projects.models.projects import Membership, Project, User

__all__ = ["Job", "Membership", "Project", "Unit", "User"]
