"""The full-screen game: one Textual app for each connection."""
