"""What a visitor meant by their SSH user name, and by any code after it."""

from dataclasses import dataclass

from bertha_core.protocol import codes
from bertha_core.protocol.sanitize import inert


@dataclass(frozen=True)
class LoginTarget:
    """`name` is only a suggestion for a newcomer. It never identifies anyone."""

    table: str | None = None
    token: str | None = None
    name: str | None = None


def login_target(user: str, code: str | None = None) -> LoginTarget:
    table = token = name = None
    if codes.is_token(user):
        token = user
    elif codes.is_table_code(user):
        table = user
    elif user.lower() not in ("play", "guest"):
        name = inert(user[:40])
        name = (name.capitalize() if name.islower() else name) or None
    if code and codes.is_token(code):
        token = code
    elif code:
        table = code
    return LoginTarget(table, token, name)
