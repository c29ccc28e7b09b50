"""Pure game logic. Nothing here does I/O or reads a clock, and dice are passed in."""
