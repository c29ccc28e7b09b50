"""SIMGENS, by Robert L. Bocchino Jr. Docstrings cite the book by section."""
