"""The engine runs a game's rules. Other packages import only from here, or from `engine.tools`.

Authors import from `parlour`. Nothing else here is kept from one release to the next.
"""

from parlour.engine.choices.amounts import Amounts, amounts
from parlour.engine.choices.domain import Domain
from parlour.engine.choices.legality import Verdict
from parlour.engine.choices.open_fields import (
    Between,
    Subset,
    between,
    domains_in,
    subset,
    values_if_few,
)
from parlour.engine.play import watchdog
from parlour.engine.play.display import (
    CannotShow,
    as_json,
    as_original_json,
    as_plain_data,
    as_sent,
    retold,
    with_texts_apart,
)
from parlour.engine.play.limits import LARGEST_VIEW, MOST_LISTED, view_too_large
from parlour.engine.play.match import Match
from parlour.engine.play.pending import Request
from parlour.engine.play.pictures import picture_without_a_table
from parlour.engine.play.playout import Playout
from parlour.engine.play.record import Record
from parlour.engine.play.routing import handlers_of
from parlour.engine.play.serving import (
    channels_of,
    features_of,
    has_timeouts,
    is_at_its_first_pause,
    move_at_a_timeout,
    open_waits,
    shown_to,
    step_due,
    turn_as_sent,
    turns_of,
    waits_known_to,
    why_a_step_stands,
)
from parlour.engine.play.standings import Left, Standing, cash_standings, standings_of
from parlour.engine.play.step import Step
from parlour.engine.play.turns import SeatClock, TimeControl, Turns
from parlour.engine.play.undo import StepUndone
from parlour.engine.play.watchdog import Runaway
from parlour.engine.rules.anytime import Anytime
from parlour.engine.rules.asks import ask, ask_all, ask_any, until
from parlour.engine.rules.chips import Payout, Result, held, pay_out
from parlour.engine.rules.clock import Clock
from parlour.engine.rules.drawing import MOST_POINTS, MOST_STROKES, Drawing, Stroke, doodle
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
    rules_file,
    share_rules_found_by_path,
    working_games,
)
from parlour.engine.rules.game import BOT_NAME, Features, Game
from parlour.engine.rules.messages import (
    HOST,
    AnyMove,
    CashOut,
    Event,
    Events,
    Move,
    menu_of,
    tag_of,
    type_among,
)
from parlour.engine.rules.rng import Rng, Seed
from parlour.engine.rules.state import Deal, State
from parlour.engine.rules.supply import DEFAULT_RAKE_PERCENT, BareSupply, Supply
from parlour.engine.rules.teams import Teams, side_of
from parlour.engine.rules.text import (
    ORIGINAL,
    PLACEHOLDER,
    READER,
    Reader,
    Text,
    as_text,
    in_game,
    look_up,
    reading,
    say,
)
from parlour.engine.saving.migrations import Save
