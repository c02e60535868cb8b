"""A [plugin](plugins.md) adds a game's own pages, sockets and commands to the server.

This module loads no web library. `parlour.plugin.web` is for routes and sockets,
`parlour.plugin.commands` for commands, and `parlour.plugin.content` for reading hosts' files.
"""

from parlour.hall.drafts.draft import Draft
from parlour.hall.drafts.drafts import Drafts
from parlour.hall.drafts.file import File, clean_file, file_key
from parlour.hall.drafts.files import Files
from parlour.hall.errors import Refused, check_key
from parlour.hall.meter.visits import SharedLock, in_slices
from parlour.hall.names import clean_name, name_key
from parlour.hall.plugins.declaring import Plugin
from parlour.hall.plugins.documents import Document, Documents
from parlour.hall.plugins.house import House
from parlour.hall.plugins.matches import Matches, Seat, Snapshot
from parlour.hall.realtime.audience import Subscription
from parlour.store.players import Player

__all__ = [
    "Document",
    "Documents",
    "Draft",
    "Drafts",
    "File",
    "Files",
    "House",
    "Matches",
    "Player",
    "Plugin",
    "Refused",
    "Seat",
    "SharedLock",
    "Snapshot",
    "Subscription",
    "check_key",
    "clean_file",
    "clean_name",
    "file_key",
    "in_slices",
    "name_key",
]
