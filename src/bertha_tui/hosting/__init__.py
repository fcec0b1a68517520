"""What a host needs around the game: settings, logs, the admin socket, the relay and backups."""
