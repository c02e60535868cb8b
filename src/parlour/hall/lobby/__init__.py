"""Making, joining and listing tables."""

from parlour.hall.features import NewTable
from parlour.hall.lobby.listing import Listing
from parlour.hall.lobby.making import Lobby
from parlour.hall.lobby.supply import Dealer

__all__ = ["Dealer", "Listing", "Lobby", "NewTable"]
