"""What a person can do, by subject. Each module lists its actions and carries them out."""
