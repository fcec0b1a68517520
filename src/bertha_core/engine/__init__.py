"""The rules as pure functions: no clock, no I/O and no global random source."""
