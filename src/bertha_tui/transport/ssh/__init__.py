"""The SSH server: logins, sessions, host keys and the limits on connections."""
