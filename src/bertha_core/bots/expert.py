"""The strongest bot."""

from bertha_core.bots.normal import choose

__all__ = ["choose"]
