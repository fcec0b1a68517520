"""Notices to players who are elsewhere: who is told what, when, and by which route."""
