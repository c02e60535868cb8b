"""Turn-based games, written top to bottom and served durably."""

from parlour.engine.anytime import Anytime
from parlour.engine.asks import ask, ask_all, ask_any, until
from parlour.engine.chips import Payout, Result, pay_out
from parlour.engine.clock import Clock
from parlour.engine.errors import (
    IllegalMove,
    IncompatibleSave,
    InvalidSetup,
    UnknownGame,
    require,
)
from parlour.engine.finding import find_game
from parlour.engine.game import Game
from parlour.engine.legality import Verdict
from parlour.engine.match import Match
from parlour.engine.messages import HOST, Event, Events, Move
from parlour.engine.migrations import Save
from parlour.engine.open_fields import between, subset
from parlour.engine.pending import Request
from parlour.engine.playout import Playout
from parlour.engine.record import Record
from parlour.engine.rng import Rng
from parlour.engine.state import Deal, State
from parlour.engine.supply import Supply
from parlour.flows.compiler import flow
from parlour.flows.errors import FlowError
from parlour.flows.forks import run_all, run_any

__all__ = [
    "HOST",
    "Anytime",
    "Clock",
    "Deal",
    "Event",
    "Events",
    "FlowError",
    "Game",
    "IllegalMove",
    "IncompatibleSave",
    "InvalidSetup",
    "Match",
    "Move",
    "Payout",
    "Playout",
    "Record",
    "Request",
    "Result",
    "Rng",
    "Save",
    "State",
    "Supply",
    "UnknownGame",
    "Verdict",
    "ask",
    "ask_all",
    "ask_any",
    "between",
    "find_game",
    "flow",
    "pay_out",
    "require",
    "run_all",
    "run_any",
    "subset",
    "until",
]
