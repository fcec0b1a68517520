"""What every front end shares: all that lies between the hub and a person, except the drawing.

Imports point one way: `client.py` uses `flows/`, which use `state.py`.
"""
