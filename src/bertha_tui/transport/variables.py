"""The client's environment variables that are kept. Apart, so that the relay starts quickly."""

TERMINAL_VARIABLES = ("NO_COLOR", "COLORTERM", "LC_ALL", "LC_CTYPE", "LANG")
