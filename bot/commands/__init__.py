"""The commands: a small module for each group, and a folder for each game."""

from functools import cache
from importlib import import_module
from pkgutil import walk_packages


@cache
def load() -> None:
    """Import every module here, which declares its commands, documents and games."""
    for module in walk_packages(__path__, f"{__name__}."):
        import_module(module.name)
