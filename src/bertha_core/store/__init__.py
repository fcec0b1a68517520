"""What outlives the process: the SQLite journal and game records."""
