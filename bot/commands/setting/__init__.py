"""/setting: what a table adds to its game (SIMGENS §6.1)."""
