"""The error that a command shows as a message, with no traceback."""


class UserError(Exception):
    """The text says what is wrong and what to do about it."""
