"""What a connection meets before it is a request."""

import asyncio
import contextlib
import gc
import resource
import socket

import pytest
import uvicorn
import websockets

from parlour.hall.settings import Settings
from parlour.web.transport import connections
from parlour.web.transport.direct import DirectSocket
from tests.serving import eventually

GET = b"GET / HTTP/1.1\r\nhost: here\r\n"


async def echo_length(scope, receive, send):
    size, more = 0, True
    while more:
        message = await receive()
        size, more = size + len(message.get("body", b"")), message.get("more_body")
    await asyncio.sleep(0.6 if scope["path"] == "/slow" else 0)
    await send({"type": "http.response.start", "status": 200})
    await send({"type": "http.response.body", "body": b"read %d." % size})


@pytest.fixture
async def connect(monkeypatch):
    monkeypatch.setattr(connections, "SILENT_SECONDS", 0.3)
    server = uvicorn.Server(connections.configuration(echo_length, Settings(), ws="none"))
    writers = []

    async def connect(sent):
        reader, writer = await asyncio.open_connection(*listener.getsockname())
        writer.write(sent)
        writers.append(writer)
        return reader, writer

    with connections.listen("127.0.0.1", 0) as listener:
        serving = asyncio.create_task(server.serve([listener]))
        while not server.started:
            await asyncio.sleep(0.01)
        connect.server = server
        async with asyncio.timeout(20):
            yield connect
        for writer in writers:
            writer.close()
        server.should_exit = True
        await serving


async def until_closed(reader):
    with contextlib.suppress(ConnectionResetError):
        return await reader.read()
    return b""


@pytest.mark.parametrize(("size", "status"), [(60_000, b"200"), (66_000, b"431")])
async def test_a_head_has_a_largest_size(connect, size, status):
    reader, _ = await connect(GET + b"x: " + b"y" * size + b"\r\n\r\n")
    assert (await reader.readline()).split()[1] == status


async def test_a_body_is_not_taken_for_a_head(connect):
    reader, _ = await connect(GET + b"content-length: 500000\r\n\r\n" + b"y" * 500_000)
    assert (await reader.readuntil(b"read 500000.")).startswith(b"HTTP/1.1 200")


@pytest.mark.parametrize("sent", [b"", GET, GET + b"content-length: 9\r\n\r\nhalf"])
async def test_a_connection_that_falls_silent_is_closed(connect, sent):
    reader, _ = await connect(sent)
    assert await until_closed(reader) == b""


async def test_a_head_that_drips_is_closed(connect):
    reader, writer = await connect(GET + b"x: ")
    closed = asyncio.create_task(until_closed(reader))
    while not closed.done():
        writer.write(b"y")
        await asyncio.sleep(0.05)
    assert closed.result() == b""


async def test_a_slow_answer_and_a_pause_between_requests_are_not_silence(connect):
    reader, writer = await connect(GET.replace(b"/ ", b"/slow ") + b"\r\n")
    await reader.readuntil(b"read 0.")
    await asyncio.sleep(0.6)
    writer.write(GET + b"\r\n")
    assert b"200 OK" in await reader.readuntil(b"read 0.")


async def test_replies_are_not_held_back_without_uvloop(connect):
    reader, _ = await connect(GET + b"\r\n")
    await reader.readline()
    (connection,) = connect.server.server_state.connections
    accepted = connection.transport.get_extra_info("socket")
    assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="only Linux has prlimit")
def test_silent_connections_give_way_before_the_files_run_out(serve):
    server = serve()
    resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (400, 400))
    with contextlib.ExitStack() as silent:
        for _ in range(500):
            silent.enter_context(socket.create_connection(("127.0.0.1", server.port)))
        eventually(lambda: "All 272 connections are in use" in server.log)
        assert server.http.get("/healthz").status_code == 200


async def test_a_closed_socket_is_freed_without_a_collection():
    async def until_it_goes(scope, receive, send):
        await receive()
        await send({"type": "websocket.accept"})
        await receive()

    server = uvicorn.Server(connections.configuration(until_it_goes, Settings(), ws=DirectSocket))
    with connections.listen("127.0.0.1", 0) as listener:
        serving = asyncio.create_task(server.serve([listener]))
        gc.collect()
        async with websockets.connect(f"ws://127.0.0.1:{listener.getsockname()[1]}", proxy=None):
            pass
        server.should_exit = True
        await serving
    kinds = (DirectSocket, connections.GuardedHttp, websockets.ServerProtocol)
    assert [each for each in gc.get_objects() if type(each) in kinds] == []
