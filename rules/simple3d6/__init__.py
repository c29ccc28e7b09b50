"""The Simple 3d6 System. Each rule's docstring names its heading in the book."""
