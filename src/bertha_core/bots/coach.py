"""Advice for a person, from that person's view alone."""

from bertha_core.bots.hints import Hint, hint
from bertha_core.bots.outlook import Outlook, outlook
from bertha_core.bots.review import review

__all__ = ["Hint", "Outlook", "hint", "outlook", "review"]
