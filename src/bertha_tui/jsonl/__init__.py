"""The JSON-lines protocol, for programs. docs/reference/protocol.md is its specification."""
