"""The client plays on a Parlour server from another program, through restarts and lost replies.

[The Python client](client.md) shows how to use it.
"""

from parlour.client.client import Client
from parlour.client.link import Refused, Unreachable
from parlour.client.matches import Match, Player, Waiting
from parlour.client.replies import Me

__all__ = ["Client", "Match", "Me", "Player", "Refused", "Unreachable", "Waiting"]
