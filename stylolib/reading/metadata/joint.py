"""Works with several authors. Such a work is a known text of none of them."""

import re
from collections.abc import Mapping

# The field in which a questioned text names them.
JOINT = "joint authors"

_BETWEEN_NAMES = re.compile(r";|(?<=[^\W\d]{3})[+&](?=[^\W\d]{3})| (?:[+&]|and|et|und) ", re.IGNORECASE)


def names_in(label: str | None) -> list[str]:
    """Two for "Shakespeare; Fletcher" or "Beaumont and Fletcher". A hyphen makes one name of a partnership."""
    names = (name.strip(" ,") for name in _BETWEEN_NAMES.split(label or ""))
    several = list(dict.fromkeys(name for name in names if any(map(str.isalpha, name))))
    return several if several[1:] else [label] if label else []


def sole_author(label: str | None) -> str | None:
    return None if names_in(label)[1:] else label


def with_joint_authors(fields: Mapping[str, str], label: str | None) -> dict[str, str]:
    """The fields that a text of this label takes into a question."""
    names = names_in(label)
    return {**fields, JOINT: "; ".join(names)} if names[1:] else dict(fields)
