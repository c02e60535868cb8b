"""Every domain gives the same answer whichever of its methods is asked."""

from itertools import islice
from random import Random

import pytest

from parlour import amounts, between, subset
from parlour.engine import domains_in
from parlour.engine.choices.open_fields import DOMAINS

EXAMPLES = [
    (between(-3, 12, 5), [0, 17, "2", None], "-3 to 12, in steps of 5"),
    (subset(["a", "a", "b", "c"], 1, 2), [[], ["b", "b"], ["a", "a", "b"], "a"], "1 to 2"),
    (amounts({"a": 2, "b": 1}, 1, 2), [{}, {"b": 2}, {"c": 1}, {"a": True}, []], "1 to 2 in all"),
]


def test_each_kind_of_domain_has_an_example():
    assert {type(domain) for domain, *_ in EXAMPLES} == {*DOMAINS}


@pytest.mark.parametrize(("domain", "outsiders", "words"), EXAMPLES)
def test_a_domain_agrees_with_itself_and_comes_back_from_json(domain, outsiders, words):
    values, dice = [*domain.each()], Random(0)
    drawn = [domain.sample(dice) for _ in range(200)]
    near = [domain.sample_near(value, dice) for value in drawn]

    assert all(value in domain and value in drawn for value in values)
    assert all(value in values for value in (*drawn, *near, *islice(domain.spread(), 50)))
    assert not any(value in domain for value in outsiders)
    assert domain.in_words == words
    choice = {"type": "pick", "fixed": {"step": 1}, "open": domain.describe()}
    assert domains_in(choice) == {"open": domain}
