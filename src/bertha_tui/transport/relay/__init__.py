"""Logins that the machine's own sshd passes on to the game."""
