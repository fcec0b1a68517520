"""The JSON-lines protocol, for programs. docs/protocol.md is its specification."""
