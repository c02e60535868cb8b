"""Stops the work on a long read when its caller has gone."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

from parlour.hall.meter.visits import Visit, start_unmetered
from parlour.web.transport.asgi import AsgiMessage, Receive, Send

Answer = Callable[[Receive, Send], Coroutine[Any, Any, None]]


async def until_hung_up(visit: Visit, answer: Answer, receive: Receive, send: Send) -> None:
    """Answers a request that only reads. A short one pays nothing for this, as nobody listens.

    A request that changes something is not run by this: it is better finished than left half done.
    """
    heard: list[AsgiMessage] = []
    listener: asyncio.Task[None] | None = None

    async def listen() -> None:
        while not heard or not heard[-1].get("more_body"):
            heard.append(await receive())
            if heard[-1]["type"] == "http.disconnect":
                life.reschedule(0)
                return

    def start_listening() -> None:
        nonlocal listener
        listener = start_unmetered(listen())

    def stop_listening() -> None:
        visit.on_long = None
        if listener is not None:
            listener.cancel()

    async def receive_in_turn() -> AsgiMessage:
        stop_listening()  # The route listens for itself.
        return heard.pop(0) if heard else await receive()

    async def send_and_stop(message: AsgiMessage) -> None:
        stop_listening()  # A server reports the end of every reply as a hang-up.
        await send(message)

    visit.on_long = start_listening
    try:
        async with asyncio.timeout(None) as life:
            await visit.run(answer(receive_in_turn, send_and_stop))
    except TimeoutError:
        if not life.expired():
            raise
        # Nobody reads it, but a server logs an error for a request that has no reply.
        await send({"type": "http.response.start", "status": 499, "headers": []})
        await send({"type": "http.response.body", "body": b""})
    finally:
        stop_listening()
