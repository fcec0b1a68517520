"""Players and advice that know only what one seat's view shows."""
