"""Backups: the zip file, making one, making one daily, and putting one back."""
