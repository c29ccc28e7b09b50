"""What can go wrong with the database, worded for whoever has to fix it."""


class StorageError(Exception):
    """The database could not be opened, read or written. Nothing was changed."""
