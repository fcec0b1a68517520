"""The card table, drawn from a `Scene`. It holds no rule of the game and reads no key."""
