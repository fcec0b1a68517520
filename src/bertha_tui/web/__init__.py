"""The page that a browser gets. Its files are in `static`, and are served as they are."""
