"""Players: who they are, and how they get in."""
