"""Fits the bots' evaluator to self-play, and measures it. None of this is needed to play."""
