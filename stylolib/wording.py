"""Small pieces of English for reports."""

from collections.abc import Sequence


def listed(names: Sequence[str], most: int = 8) -> str:
    shown = [*names[: most - 1], f"{len(names) - most + 1:,} others"] if len(names) > most else names
    return shown[0] if len(shown) == 1 else f"{', '.join(shown[:-1])} and {shown[-1]}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
