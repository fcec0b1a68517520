"""The whole game in plain lines, made for screen readers."""
