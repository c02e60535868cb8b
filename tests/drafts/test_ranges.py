"""A board's own files are served in ranges, without which Safari plays no sound."""

import pytest

ADDRESS = "/games/splendor/board.css"


@pytest.mark.parametrize(
    ("asked", "part"),
    [
        ("0-1", slice(2)),
        ("600-", slice(600, None)),
        ("-5", slice(-5, None)),
        ("3-999999", slice(3, None)),
    ],
)
def test_a_range_of_a_boards_file(server, asked, part):
    whole = server.http.get(ADDRESS)
    assert whole.headers["accept-ranges"] == "bytes"
    reply = server.http.get(ADDRESS, headers={"range": f"bytes={asked}"})
    start, end, _ = part.indices(size := len(whole.content))
    assert (reply.status_code, reply.content) == (206, whole.content[part])
    assert reply.headers["content-range"] == f"bytes {start}-{end - 1}/{size}"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"range": "bytes=999999-"}, 416),
        ({"range": "bytes=5-2"}, 200),
        ({"range": "bytes=0-1,4-5"}, 200),
        ({"range": "bytes=0-1", "if-range": '"an older file"'}, 200),
    ],
)
def test_a_range_that_cannot_be_given(server, headers, status):
    assert server.http.get(ADDRESS, headers=headers).status_code == status
