"""The error for rules that cannot be compiled or run."""


class FlowError(Exception):
    """The rules have a bug, such as a flow that cannot be compiled or a state that cannot be saved.

    The message says what to do.
    """
