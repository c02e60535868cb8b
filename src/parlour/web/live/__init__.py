"""A match's socket: moves in, and updates out.

messages    what a client may send
program     one update in JSON for each committed step
page        the same, with the table drawn as HTML; and the big screen's
changes     how a page is sent only the parts that differ
view        `LiveView`, by which any page follows what it shows
"""

import asyncio

from parlour.web.live.messages import Hello, read_message
from parlour.web.live.page import PageSocket, ScreenSocket
from parlour.web.live.program import ProgramSocket
from parlour.web.transport import bodies
from parlour.web.transport.sockets import Socket

_HELLO_SECONDS = 10


async def serve_match(socket: Socket, match_id: str) -> None:
    try:
        async with asyncio.timeout(_HELLO_SECONDS):
            hello = read_message(await socket.receive())
    except TimeoutError:
        raise bodies.malformed(f"No hello came within {_HELLO_SECONDS} seconds.") from None
    if not isinstance(hello, Hello):
        raise bodies.malformed('The first message is {"type": "hello"}.')
    if hello.html and socket.asks_for(b"screen"):
        # The screen is a spectator, even in a browser that has the host's cookie.
        await ScreenSocket(socket, match_id, None).run(hello)
        return
    player = await socket.visitor(hello.token)
    kind = PageSocket if hello.html else ProgramSocket
    await kind(socket, match_id, player.id if player else None).run(hello)
