"""The error for rules that cannot be compiled or run."""


class FlowError(Exception):
    """The rules are written in a way that cannot be run or saved. The message says what to do."""
