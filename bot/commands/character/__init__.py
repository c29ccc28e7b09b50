"""/character: making, changing and moving characters."""
