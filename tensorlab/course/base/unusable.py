"""The error for input that a command cannot use."""


class Unusable(Exception):
    """Its message names the cause, and is shown as it is, with no traceback."""
