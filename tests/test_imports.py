"""The engine and the compiler stay easy to change: no circles, and no reading of their insides."""

import re
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

SOURCE = Path(__file__).parents[1] / "src/parlour"
CORE = ("parlour.engine.", "parlour.flows.")


def test_only_a_game_and_its_match_import_each_other():
    graph = grimp.build_graph("parlour", cache_dir=None)
    graph.remove_import(importer="parlour.engine.match", imported="parlour.engine.game")
    core = [module for module in graph.modules if module.startswith(CORE)]
    imports = {module: graph.find_modules_directly_imported_by(module) for module in core}
    assert {*TopologicalSorter(imports).static_order()} >= {*core}  # It raises on a circle.


def test_no_other_package_reads_an_underscored_member_of_theirs():
    inside = {path for name in ("engine", "flows") for path in (SOURCE / name).rglob("*.py")}
    text = "".join(path.read_text("utf-8") for path in inside)
    private = "|".join({*re.findall(r"(?:def |self\.)(_[a-z]\w*)", text)})
    pattern = re.compile(
        rf"(?<!self)(?<!hall)\.({private})\b|from parlour\.(engine|flows).* import .*\b_"
    )
    found = [
        f"{path.name}: {each[0]}"
        for path in {*SOURCE.rglob("*.py")} - inside
        for each in pattern.finditer(path.read_text("utf-8"))
    ]
    assert found == []
