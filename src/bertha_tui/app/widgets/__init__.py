"""The areas of a screen. Data comes down to each; it answers with lines to draw."""
