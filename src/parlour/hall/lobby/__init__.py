"""Making, joining and listing tables."""

from parlour.hall.lobby.listing import Listing
from parlour.hall.lobby.making import Lobby
from parlour.hall.lobby.supply import Dealer
from parlour.hall.lobby.terms import NewTable

__all__ = ["Dealer", "Listing", "Lobby", "NewTable"]
