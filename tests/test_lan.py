"""`parlour serve --lan`. Nothing here listens beyond loopback."""

import io
from contextlib import redirect_stdout

import pytest
import segno

from parlour.cli.lan import interfaces, lan_addresses
from parlour.cli.qr import print_qr
from tests.serving import eventually

_HALVES = {"█": (0, 0), "▀": (0, 1), "▄": (1, 0), " ": (1, 1)}


@pytest.mark.parametrize(
    ("found", "likeliest"),
    [
        ({"docker0": "172.17.0.1", "tun0": "10.8.0.6", "wlp3s0": "192.168.1.20"}, "192.168.1.20"),
        ({"utun3": "100.64.0.7", "bridge100": "192.168.64.1", "en0": "10.0.0.5"}, "10.0.0.5"),
        ({"vEthernet (WSL)": "172.20.0.1", "Ethernet": "192.168.0.9"}, "192.168.0.9"),
        ({"Ethernet 2": "192.168.56.1", "Ethernet": "10.1.1.4", "Wi-Fi": "10.2.2.4"}, "10.2.2.4"),
    ],
)
def test_the_network_that_phones_are_on_comes_first(found, likeliest):
    first, *others = lan_addresses(found.items())
    assert (first, {first, *others}) == (likeliest, {*found.values()})


def test_this_computers_own_addresses_are_found_and_not_offered():
    assert "127.0.0.1" in [address for _, address in interfaces()]
    assert lan_addresses([("lo", "127.0.0.1"), ("eth0", "169.254.3.4")]) == []


def dark_squares(log):
    """The rows of the code, whether a line of text holds one of them or two."""
    rows = []
    for line in log.splitlines():
        if line.startswith("##"):
            rows.append([int(each == " ") for each in line[::2]])
        elif line[:1] in ("█", "▀"):
            rows += map(list, zip(*map(_HALVES.get, line), strict=True))
    return rows


def code_of(url):
    return [*map(list, segno.make(url, error="m", micro=False).matrix_iter())]


def test_a_code_can_be_printed_where_there_are_no_block_characters():
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "cp1252")) as log:
        print_qr("http://127.0.0.1:8010")
    log.seek(0)
    assert dark_squares(log.read()) == code_of("http://127.0.0.1:8010")


def test_it_prints_its_address_as_a_qr_code_and_puts_it_in_links(serve):
    server = serve("--lan", "--host", "127.0.0.1", env={"PYTHONIOENCODING": "utf-8"})
    eventually(lambda: "Ctrl+C" in server.log)
    code = code_of(server.url)
    assert dark_squares(server.log)[: len(code)] == code

    ada = server.player()
    path = f"/matches/{ada.create('tictactoe')}"
    page = server.http.get(path, headers=ada.headers | {"host": "localhost"})
    assert server.url + path in page.text
