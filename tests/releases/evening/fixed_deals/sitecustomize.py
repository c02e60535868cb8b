"""Python runs this first in the evening's server, so that every match is dealt from one seed."""

import secrets

_SEED_BYTES = 32
_token_hex = secrets.token_hex
secrets.token_hex = lambda size=None: "5eed" * 16 if size == _SEED_BYTES else _token_hex(size)
