"""What every front end shares: all that lies between the hub and a person, less the drawing."""
