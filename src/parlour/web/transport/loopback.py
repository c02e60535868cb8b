"""Whether a link that a page offers to other devices can work there."""

from urllib.parse import urlsplit


def only_this_computer(url: str) -> bool:
    """Returns whether a link would fail on another device, as one to `localhost` does."""
    try:
        return urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1", "0.0.0.0")
    except ValueError:  # A request's Host header may hold anything.
        return False
