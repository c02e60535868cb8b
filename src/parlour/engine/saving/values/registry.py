"""The closed set of things that a game's saves may name. A load imports nothing."""

import dataclasses
import operator
import re
import types
import typing
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import partial, reduce
from types import BuiltinFunctionType, CellType, FunctionType
from typing import Any, get_args

from parlour.engine.choices.domain import Domain
from parlour.engine.choices.open_fields import DOMAINS, OPENERS
from parlour.engine.rules.chips import Payout, Result
from parlour.engine.rules.drawing import Drawing, Stroke
from parlour.engine.rules.text import Text
from parlour.engine.saving.values.catalog import BUILT_IN, is_declarable, shape_of_class
from parlour.engine.saving.values.constants import Constants, ConstantShape
from parlour.engine.saving.values.functions import (
    DICT_VIEW,
    GETTER,
    METHOD,
    CellShape,
    ClosureShape,
    NamedShape,
    PartialShape,
    find,
)
from parlour.engine.saving.values.mentions import Mentions, is_foreign
from parlour.engine.saving.values.objects import (
    COLLECTIONS,
    Codec,
    CodecShape,
    DataclassShape,
    ObjectShape,
    has_identity,
    is_plain_class,
)
from parlour.engine.saving.values.records import Tagged
from parlour.engine.saving.values.shape import ByClass, JsonPath, Misfit, Shape, Walk
from parlour.flows.cursors import CURSORS, DICT_PARTS
from parlour.flows.runtime import UNBOUND, Flow
from parlour.maps import Map

CELL = "parlour.variable"
_UNIONS = (types.UnionType, type(typing.Union[int, str]))  # noqa: UP007
_METHODS = (
    types.MethodType,
    BuiltinFunctionType,
    types.MethodWrapperType,
    types.MethodDescriptorType,
)
_OURS: dict[str, type] = {
    **{kind.__name__: kind for kind in (*BUILT_IN, *CURSORS)},
    **{
        f"parlour.{kind.__name__}": kind
        for kind in (Result, Payout, Drawing, Stroke, Text, *DOMAINS)
    },
    "parlour.maps.Map": Map,
    **{f"{kind.__module__}.{kind.__name__}": kind for kind in (*COLLECTIONS, partial)},
    CELL: CellType,
}
_MADE = {shape.label: shape for shape in (METHOD, DICT_VIEW, GETTER)}


class Registry:
    """Holds what the given roots mention, and says how each kind of value is saved."""

    def __init__(
        self,
        roots: Iterable[object],
        *,
        home: str,
        listed: Iterable[object],
        codecs: Mapping[type, Codec],
        services: Mapping[str, object],
    ) -> None:
        """`home` is the rules' module. `services` are the engine's objects, as the clock is."""
        self._listed, self._codecs = [*listed], dict(codecs)
        self.mentions = mentions = Mentions([roots, self._listed], home)

        self.classes: dict[str, type] = _named(mentions, _is_declarable, _OURS)
        """The game's own."""
        self.classes |= _named(mentions, self._is_own_plain_class, [*_OURS, *self.classes])
        unlisted = [each for each in codecs if each not in self.classes.values()]
        self.classes |= _by_name(unlisted, [*_OURS, *self.classes])
        self._flows = _named(mentions, lambda each: isinstance(each, Flow))
        self.flows: dict[str, Flow[..., Any]] = _with_methods_by_class(self._flows)
        functions = _named(
            mentions, lambda each: isinstance(each, FunctionType) and _is_top_level(each)
        )
        foreign = {_full_name(each): each for each in mentions.foreign.values()}
        self._classes = (
            {n: x for n, x in foreign.items() if isinstance(x, type)} | _OURS | self.classes
        )
        self._functions = {n: x for n, x in foreign.items() if not isinstance(x, type)} | functions
        tables = (self._classes, self._functions, self.flows)
        self.names: dict[Any, str] = {each: n for table in tables for n, each in table.items()}

        own = [*filter(mentions.is_own, mentions.all)]
        self.constants = Constants(own, self._is_constant, services)
        # Flows that a function made, and that only their places in the module tell apart.
        for name in self.constants.names.values():
            if isinstance(flow := self.constants.things[name], Flow):
                self.flows[name], self.names[flow] = flow, name
        self._flows |= self.flows
        self._closures = ClosureShape(each for each in own if isinstance(each, FunctionType | Flow))
        openers = zip(OPENERS, DOMAINS, strict=True)
        self.domains = frozenset(
            [kind for opener, kind in openers if id(opener) in mentions.foreign]
            + [type(each) for each in mentions.all if isinstance(each, Domain)]
        )
        """The ways in which a list of options may leave a field open. Most games have none."""
        self.has_open_fields = bool(self.domains)
        self.has_texts = id(Text) in mentions.foreign or Text in map(type, mentions.all)
        self._by_class = ByClass(self._unnamed_shape)
        self.shapes: ByClass[Shape] = ByClass(self._shape_for)
        self.copiers = ByClass(lambda kind: self.shapes[kind].copy)

    def name_of(self, thing: Any) -> str:
        if name := self.names.get(thing):
            return name
        raise unnamed(thing)

    def flow_named(self, name: str) -> Flow[..., Any]:
        """By any name that a save may have for it."""
        flow: Flow[..., Any] = find(self._flows, name, "flow")
        return flow

    def shape_for_node(self, node: dict[str, Any]) -> Shape:
        match node:
            case {"$type": str(tag)}:
                return _MADE.get(tag) or self._by_class[find(self._classes, tag, "class")]
            case {"$flow": _}:
                return self.shapes[Flow]
            case {"$class": _}:
                return self.shapes[type]
            case {"$function": _}:
                return self.shapes[FunctionType]
            case {"$closure": _}:
                return self._closures
            case {"$constant": _}:
                return ConstantShape(self.constants, self._closures)
            case {"$union": _}:
                return _UnionShape(self.shapes[type])
        raise Misfit("is now a value that the saved dict is not")

    def _shape_for(self, kind: type) -> Shape:
        if issubclass(kind, type):
            return self._by_name("$class", self._classes, _Refused(unnamed))
        if kind is Flow:
            return self._by_name("$flow", self._flows, _Refused(unnamed))
        shape = self._by_class[kind]
        if kind in self.constants.kinds:
            shape = ConstantShape(self.constants, shape)
        if kind in (FunctionType, BuiltinFunctionType):
            shape = self._by_name("$function", self._functions, shape)
        return shape

    def _by_name(self, key: str, things: Mapping[str, Any], otherwise: Shape) -> Shape:
        return NamedShape(key, things, {id(x): self.names[x] for x in things.values()}, otherwise)

    def _unnamed_shape(self, kind: type) -> Shape:
        """For the values of a class that are not saved by name."""
        tag = self.names.get(kind, "")
        if kind in self._codecs and tag:
            return CodecShape(tag, kind, self._codecs[kind])
        if kind is list:
            return BUILT_IN[list]
        if kind in _UNIONS:
            return _UnionShape(self.shapes[type])
        if kind is FunctionType:
            return self._closures
        if kind in _METHODS:
            return METHOD
        if kind in DICT_PARTS:
            return DICT_VIEW
        if kind in (operator.attrgetter, operator.itemgetter):
            return GETTER
        if kind in (CellType, partial):
            return (CellShape if kind is CellType else PartialShape)(tag, kind)
        if tag not in self.classes and tag not in _OURS:
            is_a_game_class = _is_declarable(kind) or self._is_own_plain_class(kind)
            return _Refused(lambda value: unnamed(kind) if is_a_game_class else _unsavable(value))
        if kind in BUILT_IN or kind is Text or is_declarable(kind):
            return Tagged(tag, shape_of_class(kind))
        return (DataclassShape if dataclasses.is_dataclass(kind) else ObjectShape)(tag, kind)

    def _is_own_plain_class(self, thing: Any) -> bool:
        if not isinstance(thing, type) or is_declarable(thing) or not is_plain_class(thing):
            return False
        # A library's attributes are its own affair, so its objects need a codec.
        is_its_own = not is_foreign(thing.__module__) and self.mentions.is_own(thing)
        return is_its_own or any(thing is each for each in self._listed)

    def _is_constant(self, thing: Any) -> bool:
        kind = type(thing)
        if kind in (FunctionType, Flow):
            return thing not in self.names
        if kind in (object, partial) or (callable(thing) and hasattr(kind, "cache_info")):
            return True
        is_plain = kind not in self._codecs and self._is_own_plain_class(kind)
        return is_plain and has_identity(kind)


class _Refused(Shape):
    def __init__(self, why: Callable[[Any], Misfit]) -> None:
        super().__init__("nothing")
        self.why = why

    def verify(self, value: Any, walk: Walk) -> None:
        if value is not UNBOUND and id(value) not in walk.excused:
            raise self.why(value).of(value)

    def dump(self, value: Any, path: JsonPath, walk: Walk) -> Any:
        raise self.why(value)

    def load(self, node: Any, walk: Walk) -> Any:
        raise Misfit(f"holds a {node['$type']}, which can no longer be saved")


class _UnionShape(Shape):
    """`Bid | Fold` as a value."""

    def __init__(self, classes: Shape) -> None:
        super().__init__("union")
        self.classes = classes

    def verify(self, value: Any, walk: Walk) -> None:
        for member in get_args(value):
            self.classes.verify(member, walk)

    def dump(self, value: Any, path: JsonPath, walk: Walk) -> Any:
        return {"$union": [self.classes.dump(x, path, walk)["$class"] for x in get_args(value)]}

    def load(self, node: Any, walk: Walk) -> Any:
        return reduce(
            operator.or_, [self.classes.load({"$class": n}, walk) for n in node["$union"]]
        )


def unnamed(thing: Any) -> Misfit:
    return Misfit(
        f"uses {thing.__name__}, which a load could not find by that name. Define it once, "
        "at the top of a module, and if the rules never mention it, list it in Game(types=...)"
    )


_ADVICE = {
    "cycle": "Make it in a flow, from a list, as in `turns = cycle(seats)`",
    "count": "Make it in a flow, as in `turns = count()`",
    "Random": "Draw from the state's `rng`",
    "Rng": "Draw from the state's `rng`",
    "Field": "A Struct takes `msgspec.field`, not that of dataclasses",
    "Call": "Keep the flow and its arguments, as in `partial(turn, table)`, and call it later",
}


def _unsavable(value: object) -> Misfit:
    name = type(value).__name__
    advice = f"Say how, with Game(codecs={{{name}: (dump, load)}})"
    if hasattr(value, "__next__"):
        advice = "Turn a generator or an iterator into a list before the wait"
    return Misfit(f"holds {name}, which cannot be saved. {_ADVICE.get(name, advice)}")


def _is_declarable(thing: object) -> bool:
    return isinstance(thing, type) and is_declarable(thing)


def _is_top_level(function: FunctionType) -> bool:
    return "<" not in function.__qualname__


def _with_methods_by_class(flows: dict[str, Flow[..., Any]]) -> dict[str, Flow[..., Any]]:
    """A plain class's flow is `Militia.hit`, so that a second card with a `hit` renames nothing."""

    def spelt(name: str, flow: Flow[..., Any]) -> str:
        if flow.owner is None or is_declarable(flow.owner):
            return name
        return f"{flow.owner.__name__}.{flow.name}"

    counts = Counter(spelt(*each) for each in flows.items())
    return {n if counts[spelt(n, flow)] > 1 else spelt(n, flow): flow for n, flow in flows.items()}


def _named(
    mentions: Mentions, wanted: Callable[[Any], object], taken: Iterable[str] = ()
) -> dict[str, Any]:
    things = [each for each in mentions.all if wanted(each)]
    # `@dataclass(slots=True)` makes a class anew, and the first lingers on in its methods.
    remade = {(x.__module__, x.__qualname__) for x in things if "__slots__" in vars(x)}
    things = [
        x for x in things if "__slots__" in vars(x) or (x.__module__, x.__qualname__) not in remade
    ]
    near = _by_name([each for each in things if id(each) in mentions.near], taken)
    return near | _by_name([each for each in things if each not in near.values()], [*taken, *near])


def _by_name(things: list[Any], taken: Iterable[str]) -> dict[str, Any]:
    """Namesakes are told apart by their module, or else their class. The rest get no name."""
    named: dict[str, Any] = {}
    for spell in _SPELLINGS:
        counts = Counter([*taken, *named, *map(spell, things)])
        named |= {spell(thing): thing for thing in things if counts[spell(thing)] == 1}
        things = [thing for thing in things if counts[spell(thing)] > 1]
    return named


_SPELLINGS: tuple[Callable[[Any], str], ...] = (
    lambda thing: thing.__name__,
    lambda thing: f"{str(thing.__module__).rpartition('.')[2]}.{thing.__name__}",
    lambda thing: thing.__qualname__,
)


def _full_name(thing: Any) -> str:
    """Gives the name by which a save knows a class or a function of Python's or of the engine's.

    The engine's own are named without their folder, as stored saves have them.
    """
    module = re.sub(
        r"^(parlour\.engine)\.(rules|play|choices|saving)\b", r"\1", str(thing.__module__)
    )
    return f"{module}.{thing.__qualname__}"
