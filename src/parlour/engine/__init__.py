"""The engine runs a game's rules. This module is its front: other packages import only from here.

Authors import from `parlour`. Nothing else here is kept from one release to the next.
"""

from parlour.engine.choices.legality import Verdict
from parlour.engine.choices.listing import Choice, by_type_alone
from parlour.engine.choices.open_fields import (
    Between,
    Domain,
    OneOf,
    Subset,
    between,
    domains_in,
    subset,
    values_if_few,
)
from parlour.engine.play import watchdog
from parlour.engine.play.display import CannotShow, as_json, as_plain_data, for_display
from parlour.engine.play.driver import TIME_OUT, Delay, Position, drive
from parlour.engine.play.in_place import InPlace, Offered, Sift, offered
from parlour.engine.play.internal import (
    channels_of,
    features_of,
    is_at_its_first_pause,
    open_waits,
    registry_of,
    run_of,
    shown_to,
    turn_as_sent,
    waits_known_to,
    why_a_step_stands,
)
from parlour.engine.play.match import Match
from parlour.engine.play.pending import Request
from parlour.engine.play.pictures import picture_without_a_table
from parlour.engine.play.playout import Playout
from parlour.engine.play.record import Record
from parlour.engine.play.routing import handlers_of, route_of
from parlour.engine.play.run import Run
from parlour.engine.play.standings import Left, Standing, cash_standings, standings_of
from parlour.engine.play.step import Step
from parlour.engine.play.timer import move_at_a_timeout, step_due
from parlour.engine.play.turns import SeatClock, TimeControl, Turns
from parlour.engine.play.undo import StepUndone
from parlour.engine.play.watchdog import Runaway
from parlour.engine.rules.anytime import Anytime
from parlour.engine.rules.asks import ask, ask_all, ask_any, until
from parlour.engine.rules.chips import Payout, Result, held, pay_out
from parlour.engine.rules.clock import Clock
from parlour.engine.rules.errors import (
    CannotEncode,
    IllegalMove,
    IncompatibleSave,
    InvalidSetup,
    UnknownGame,
    require,
)
from parlour.engine.rules.finding import (
    find_game,
    installed_games,
    share_rules_found_by_path,
    working_games,
)
from parlour.engine.rules.game import BOT_NAME, Features, Game
from parlour.engine.rules.messages import (
    HOST,
    CashOut,
    Event,
    Events,
    Move,
    menu_of,
    parse_move,
    tag_of,
    type_among,
)
from parlour.engine.rules.rng import Rng, Seed
from parlour.engine.rules.state import Deal, State
from parlour.engine.rules.supply import DEFAULT_RAKE_PERCENT, BareSupply, Supply
from parlour.engine.saving.migrations import Save

__all__ = [
    "BOT_NAME",
    "DEFAULT_RAKE_PERCENT",
    "HOST",
    "TIME_OUT",
    "Anytime",
    "BareSupply",
    "Between",
    "CannotEncode",
    "CannotShow",
    "CashOut",
    "Choice",
    "Clock",
    "Deal",
    "Delay",
    "Domain",
    "Event",
    "Events",
    "Features",
    "Game",
    "IllegalMove",
    "InPlace",
    "IncompatibleSave",
    "InvalidSetup",
    "Left",
    "Match",
    "Move",
    "Offered",
    "OneOf",
    "Payout",
    "Playout",
    "Position",
    "Record",
    "Request",
    "Result",
    "Rng",
    "Run",
    "Runaway",
    "Save",
    "SeatClock",
    "Seed",
    "Sift",
    "Standing",
    "State",
    "Step",
    "StepUndone",
    "Subset",
    "Supply",
    "TimeControl",
    "Turns",
    "UnknownGame",
    "Verdict",
    "as_json",
    "as_plain_data",
    "ask",
    "ask_all",
    "ask_any",
    "between",
    "by_type_alone",
    "cash_standings",
    "channels_of",
    "domains_in",
    "drive",
    "features_of",
    "find_game",
    "for_display",
    "handlers_of",
    "held",
    "installed_games",
    "is_at_its_first_pause",
    "menu_of",
    "move_at_a_timeout",
    "offered",
    "open_waits",
    "parse_move",
    "pay_out",
    "picture_without_a_table",
    "registry_of",
    "require",
    "route_of",
    "run_of",
    "share_rules_found_by_path",
    "shown_to",
    "standings_of",
    "step_due",
    "subset",
    "tag_of",
    "turn_as_sent",
    "type_among",
    "until",
    "values_if_few",
    "waits_known_to",
    "watchdog",
    "why_a_step_stands",
    "working_games",
]
