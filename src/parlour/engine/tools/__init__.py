"""The engine's second front, for code that plays matches with no server or looks inside them.

Bots, environments and an author's tools import from here. The hall has no need to.
"""

from parlour.engine.choices.legality import Offer
from parlour.engine.choices.listing import OpenChoice, by_type_alone, made_up, takes_a_drawing
from parlour.engine.choices.open_fields import OneOf
from parlour.engine.play.display import for_display
from parlour.engine.play.pending import Duration, as_timedelta
from parlour.engine.saving.values.mentions import PLAIN_DATA, Mentions, is_foreign, names_in
from parlour.engine.saving.values.objects import fields_in, has_identity, is_plain_class
from parlour.engine.saving.values.shape import Misfit
from parlour.engine.tools.addresses import Address, address_of
from parlour.engine.tools.dashing import dash
from parlour.engine.tools.driver import TIME_OUT, Delay, Position, drive
from parlour.engine.tools.in_place import InPlace, Offered, Sift, offered, step_in_place, unshared
from parlour.engine.tools.inspecting import (
    copy_value,
    editable,
    fields_of_amounts,
    judged,
    offers,
    ongoing_waits,
    registry_of,
    run_of,
    twin_of,
)
from parlour.engine.tools.saved_types import Type, Types, describe_types
