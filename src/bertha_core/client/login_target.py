"""What a visitor meant by their SSH user name, and by any code after it."""

from dataclasses import dataclass

from bertha_core.protocol import codes
from bertha_core.protocol.sanitize import inert


@dataclass(frozen=True)
class LoginTarget:
    """The table, personal code and name that a visitor came with.

    `name` is only a suggestion for a newcomer, and never identifies anyone.
    A word that could be a name or a mistyped code is given as both.
    """

    table: str | None = None
    token: str | None = None
    name: str | None = None
    # With no `table`: whether to go back to the seat of a game in progress, or to the lobby.
    resume: bool = True


def login_target(user: str, code: str | None = None) -> LoginTarget:
    table = token = name = None
    if codes.is_token(user):
        token = user
    elif codes.is_table_code(user):
        table = user
    if user.lower() not in ("play", "guest") and not codes.is_certain(user):
        name = inert(user[:40])
        name = (name.capitalize() if name.islower() else name) or None
    if code:
        given_token = codes.token_in(code)
        token = given_token or token
        table = codes.table_in(code) or (table if given_token else code)
    return LoginTarget(table, token, name)
