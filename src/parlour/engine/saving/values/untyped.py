"""Values with no declared type, such as a flow's locals. Each goes by its own class."""

from typing import Any

from parlour.engine.rules.drawing import Drawing
from parlour.engine.rules.text import Text
from parlour.engine.saving.values.scalars import CONVERTED, JSON_SCALARS, JsonScalar
from parlour.engine.saving.values.shape import COPIERS, JsonPath, Memo, Naming, Shape, Walk
from parlour.flows.runtime import UNBOUND

ANY_SCALAR = JsonScalar("scalar", *JSON_SCALARS)
ALWAYS_FIT = frozenset(kind for kind, shape in (JSON_SCALARS | CONVERTED).items() if shape.simple)
FROZEN_KINDS = {*JSON_SCALARS, *CONVERTED, frozenset, Drawing, Text}
"""The classes whose values no copy need look into. It grows as games' classes are met."""


class Untyped(Shape):
    frozen = False

    def quick_test(self, value: str, name: Naming) -> str:
        return f"type({value}) in {name(ALWAYS_FIT)}"

    def quick_test_of_each(self, values: str, name: Naming) -> str:
        return f"{name(ALWAYS_FIT.issuperset)}(map(type, {values}))"

    def copying(self, value: str, name: Naming) -> str:
        copied = f"memo[{COPIERS}][type({value})]({value}, memo)"
        return f"{value} if type({value}) in {name(FROZEN_KINDS)} else {copied}"

    def verify(self, value: Any, walk: Walk) -> None:
        if type(value) not in ALWAYS_FIT and value is not UNBOUND:
            walk.registry.shapes[type(value)].verify(value, walk)

    def is_frozen(self, value: Any, walk: Walk) -> bool:
        if type(value) in FROZEN_KINDS or value is UNBOUND:
            return True
        return walk.registry.shapes[type(value)].is_frozen(value, walk)

    def copy(self, value: Any, memo: Memo) -> Any:
        return value if type(value) in FROZEN_KINDS else memo[COPIERS][type(value)](value, memo)

    def dump(self, value: Any, path: JsonPath, walk: Walk) -> Any:
        if type(value) in ANY_SCALAR.kinds:
            return ANY_SCALAR.dump(value, path, walk)
        if id(value) in walk.seen:
            return {"$ref": walk.seen[id(value)]}
        if value is UNBOUND:
            return {"$unbound": True}
        return walk.registry.shapes[type(value)].dump(value, path, walk)

    def load(self, node: Any, walk: Walk) -> Any:
        if type(node) in (dict, list) and id(node) in walk.seen:
            return walk.seen[id(node)]
        if type(node) is list:
            return walk.registry.shapes[list].load(node, walk)
        if type(node) is not dict or "$float" in node:
            return ANY_SCALAR.load(node, walk)
        if "$unbound" in node:
            return UNBOUND
        return walk.registry.shape_for_node(node).load(node, walk)


UNTYPED = Untyped("any value")
