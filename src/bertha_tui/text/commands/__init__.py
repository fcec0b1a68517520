"""What can be typed, one module for each topic of the help."""
