"""The browser's way in: the page's files over HTTP, and its lines over a WebSocket."""
