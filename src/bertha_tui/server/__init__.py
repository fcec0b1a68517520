"""A running server: its settings, start and stop, logs, admin commands and backups."""
