"""Closes the sockets of revoked tokens. It polls, since another process may do the revoking."""

import asyncio
from contextlib import suppress

from parlour.store.accounts import revoked_among
from parlour.store.database import Unavailable
from parlour.web.site.shared import Site, bad_token

_SECONDS = 1
_BATCH = 500


async def close_revoked_sockets(site: Site) -> None:
    while True:
        await asyncio.sleep(_SECONDS)
        sockets = list(site.token_sockets.items())
        with suppress(Unavailable):
            for start in range(0, len(sockets), _BATCH):
                batch = dict(sockets[start : start + _BATCH])
                revoked = await site.hall.database.read(revoked_among(list(batch.values())))
                for socket, token_hash in batch.items():
                    if token_hash in revoked:
                        socket.end(bad_token())
