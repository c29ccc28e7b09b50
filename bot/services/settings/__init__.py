"""A table's setting: what it adds to its game, as it is stored and as a file (SIMGENS §6.1)."""
