"""Sharing one event loop fairly between connections."""
