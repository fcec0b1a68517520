"""A connection, and how a Textual app reads from it and draws on it."""
