"""Command declaration, the dispatcher, the neutral reply, and who may do and see what."""
