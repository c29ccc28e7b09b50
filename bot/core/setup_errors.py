"""Why the program cannot go on, in one line for whoever hosts it."""


class SetupError(Exception):
    """Someone has to put something right. Starting again will not help."""


class TokenRejected(SetupError):
    def __init__(self, kept_in: object = None) -> None:
        super().__init__(
            "Discord rejected the token. Press Reset Token on the Bot page at"
            " https://discord.com/developers/applications, and "
            + (f"put the new one in {kept_in}." if kept_in else "try the new one.")
        )


class Unreachable(Exception):
    """Discord did not answer. Starting again may help."""
