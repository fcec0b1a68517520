"""The tables and who sits at them. Front ends reach all of it through a Session."""
