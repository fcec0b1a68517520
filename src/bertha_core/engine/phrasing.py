"""Numbers, lists and lengths of time in sentences."""

from collections.abc import Sequence

_UNITS = {"day": 86_400, "hour": 3600, "minute": 60, "second": 1}


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def listed(items: Sequence[str]) -> str:
    """North, East and West."""
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def span(seconds: float) -> str:
    """An exact length of time, in the largest unit that it is a whole number of: 90 minutes."""
    for unit, length in _UNITS.items():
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
    if (days := round(hours / 24)) < 14:
        return f"about {counted(days, 'day')}"
    if days < 60:
        return f"about {counted(round(days / 7), 'week')}"
    return f"about {counted(round(days / 30), 'month')}"


def rounded_down(seconds: float, *, at_least: int = 1) -> int:
    """For `span`: the seconds, cut to the largest unit that they hold `at_least` times."""
    length = next((each for each in _UNITS.values() if seconds >= at_least * each), 1)
    return max(0, int(seconds // length)) * length
