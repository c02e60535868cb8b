"""Each recipe in the manual is a whole game, and passes `parlour check`."""

import re
from pathlib import Path

import pytest

from parlour.testing import check

pytestmark = pytest.mark.slow

PAGE = (Path(__file__).parents[2] / "docs/guides/recipes.md").read_text("utf-8")
RECIPES = dict(re.findall(r"^## (.*?)\n.*?```python\n(.*?)```", PAGE, re.S | re.M))


@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_plays_to_its_end(name, tmp_path):
    (tmp_path / "rules.py").write_text(RECIPES[name], "utf-8")
    report = check(tmp_path / "rules.py", matches=10)
    assert report.finished
    assert report.unreached == []
