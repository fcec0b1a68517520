"""Tables: seats, presence, votes, and what a table does by itself."""
