"""The game itself: rules, solver, bots, hub and storage, with no screen and no network."""
