"""/privacy: what is stored, a copy of it, opting out, and erasure."""
