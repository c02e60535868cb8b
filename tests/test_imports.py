"""There are no circles, no package reads another's insides, and a server loads what it needs."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path
from typing import NamedTuple

import grimp

SOURCE = Path(__file__).parents[1] / "src/parlour"
HEAVY = {
    *("PIL", "asyncpg", "chardet", "coverage", "faker", "ftfy", "httpx", "numpy", "openpyxl"),
    *("polyfactory", "psutil", "pypdf", "rich", "segno", "parlour.dev", "parlour.kit"),
}
"""What few requests need. Each is imported inside the function that first uses it."""


def test_only_a_game_and_its_match_import_each_other():
    graph = grimp.build_graph("parlour", cache_dir=None)
    graph.remove_import(importer="parlour.engine.play.match", imported="parlour.engine.rules.game")
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert {*TopologicalSorter(imports).static_order()} == graph.modules  # It raises on a circle.


def underscored(package):
    """The underscored names that a package defines, and those that it reads of other objects."""
    defined, read = set(), set()
    for path in package.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case (
                    ast.FunctionDef(name)
                    | ast.AsyncFunctionDef(name)
                    | ast.ClassDef(name)
                    | ast.Name(name, ast.Store())
                    | ast.Attribute(ast.Name("self"), name)
                ):
                    defined.add(name)
                case ast.Attribute(_, name) | ast.alias(name):
                    read.add(name)
    return [{name for name in names if name[0] == "_" != name[-1]} for names in (defined, read)]


def test_no_package_reads_an_underscored_member_of_another():
    packages = {path.name: underscored(path) for path in SOURCE.iterdir() if path.is_dir()}
    ours = {name for defined, _ in packages.values() for name in defined}
    ours -= {*dir(NamedTuple("Any", []))}  # `_replace` and its like are public.
    found = {package: ours & read - defined for package, (defined, read) in packages.items()}
    assert len(ours) > 100
    assert {package: names for package, names in found.items() if names} == {}


def test_a_server_loads_no_heavy_library_to_play_a_match(serve):
    server = serve(config='log_format = "json"', env={"PYTHONPROFILEIMPORTTIME": "1"})
    ada, bob = server.player(), server.player("Bob")
    match = ada.create("tictactoe")
    bob.join(match)
    with ada.live(match) as live:
        assert live.receive()["status"] == "playing"
    assert ada.get("/").status_code == 200

    loaded = {line.rpartition("|")[2].strip() for line in server.log.splitlines()}
    assert "litestar" in loaded
    assert loaded & HEAVY == set()
