"""Finds this computer's address on the local network, from its interfaces. It sends nothing."""

import re
import socket
from collections.abc import Iterable
from ipaddress import IPv4Address

import psutil

_VIRTUAL = re.compile(
    r"^(docker|br-|bridge|veth|virbr|lx[cd]|cni|podman|u?tun|tap|ppp|wg|zt|ipsec)"
    r"|vmnet|vbox|virtualbox|vmware|tailscale|zerotier|wireguard|nordlynx|vpn|bluetooth",
    re.IGNORECASE,
)
"""The usual names of containers', virtual machines' and VPNs' interfaces."""
_WIRELESS = re.compile(r"^(wl|wi-?fi|en0$)", re.IGNORECASE)


def interfaces() -> list[tuple[str, str]]:
    """Returns the name and IPv4 address of each interface that is up."""
    down = {name for name, state in psutil.net_if_stats().items() if not state.isup}
    return [
        (name, each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if each.family == socket.AF_INET and name not in down
    ]


def lan_addresses(found: Iterable[tuple[str, str]]) -> list[str]:
    """Returns the addresses that another device might reach, the likeliest for a phone first."""
    doubts = {}
    for name, text in found:
        address = IPv4Address(text)
        if not (address.is_loopback or address.is_link_local or address.is_unspecified):
            # Whatever its name, a network whose first address is ours is usually one that we made.
            is_ours = text.endswith(".1")
            is_virtual, is_wired = bool(_VIRTUAL.search(name)), not _WIRELESS.search(name)
            doubts[text] = is_virtual, is_ours, not address.is_private, is_wired
    return sorted(doubts, key=doubts.__getitem__)
