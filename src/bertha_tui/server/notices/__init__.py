"""The routes by which notices leave: the host's own ntfy server and mail server."""
