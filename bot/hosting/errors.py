"""Why the program cannot go on, in one line for whoever hosts it."""


class SetupError(Exception):
    """Someone has to put something right. Starting again will not help."""


class Unreachable(Exception):
    """Discord did not answer. Starting again may help."""
