"""Numbers and lists in sentences."""

from collections.abc import Sequence


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def listed(items: Sequence[str]) -> str:
    """North, East and West."""
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def span(seconds: float) -> str:
    """An exact length of time, in the largest unit that it is a whole number of: 90 minutes."""
    for unit, length in (("day", 86_400), ("hour", 3600), ("minute", 60), ("second", 1)):
        if seconds >= length and seconds % length == 0:
            return counted(int(seconds // length), unit)
    return f"{seconds:g} seconds"


def roughly(seconds: float) -> str:
    """A length of time as a person would say it: about 6 hours."""
    minutes, hours = max(1, round(seconds / 60)), round(seconds / 3600)
    if minutes < 90:
        return f"about {counted(minutes, 'minute')}"
    if hours < 48:
        return f"about {counted(hours, 'hour')}"
    return f"about {counted(round(hours / 24), 'day')}"
