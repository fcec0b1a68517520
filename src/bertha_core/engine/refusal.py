"""The one way anything says no."""


class Refusal(Exception):
    """A request that changed nothing: a short code for programs and a sentence for people."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


def quoted(text: str, limit: int = 24) -> str:
    """Somebody's input, made short and inert enough to repeat back in a refusal."""
    shown = "".join(char if char.isprintable() else "?" for char in text[:limit])
    return f'"{shown}..."' if len(text) > limit else f'"{shown}"'
