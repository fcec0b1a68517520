"""The ways that a person's bytes reach the game. Each gives a `Connection`."""

# The only environment variables of a client's that are kept.
TERMINAL_VARIABLES = ("NO_COLOR", "COLORTERM", "LC_ALL", "LC_CTYPE", "LANG")
