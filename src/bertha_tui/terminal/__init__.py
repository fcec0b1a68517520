"""Reading keys from a terminal, editing a line, and drawing a Textual app on it."""
