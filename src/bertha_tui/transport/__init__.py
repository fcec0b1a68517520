"""The ways that a person's bytes reach the game. Each gives a Connection."""
