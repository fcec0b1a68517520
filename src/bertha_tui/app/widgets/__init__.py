"""Textual's widgets, with what this game adds to them. Their look is in bertha.tcss."""
