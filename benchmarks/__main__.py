"""Measures Parlour, and prints a Markdown table for each section. It needs Linux and two cores."""

import argparse
import dataclasses
import signal
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from benchmarks import engine, network, pages, scale
from benchmarks.machine import hardware
from benchmarks.report import headlines, write_section
from benchmarks.sizes import TINY, Sizes

PAGE = Path(__file__).parents[1] / "docs/internals/performance.md"
README = Path(__file__).parents[1] / "README.md"
CHART = "../images/throughput.svg"
SECTIONS = ("network", "pages", "engine", "scale")
SCRIPTS = (
    "hopper",
    "quiz",
    "holdem",
    "bots",
    "choices",
    "earlier",
    "routes",
    "learning",
    "playtests",
)


def _above_zero(kind: type[float]) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not 0 < (value := kind(text)) < float("inf"):
            raise argparse.ArgumentTypeError("it must be above zero")
        return value

    return number


def _arguments(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m benchmarks",
        description=__doc__,
        epilog=f"These run alone, with flags of their own: {', '.join(SCRIPTS)}.",
    )
    add = parser.add_argument
    add("sections", nargs="*", metavar="SECTION", help=f"{', '.join(SECTIONS)}; by default, all")
    add("--write", action="store_true", help="put the figures in the manual and the README")
    add("--chart", type=Path, metavar="PATH", help="write the network section's chart here")
    add("--no-peers", action="store_true", help="measure Parlour alone, and install nothing")
    add("--server", action="append", choices=network.ENTRANTS, help="only this row of network")
    add("--part", action="append", choices=scale.PARTS, help="only this part of scale")
    add("--against", metavar="COMMIT", help="also measure the pages of this commit")
    add("--tiny", action="store_true", help="sizes that only show that everything runs")
    for size in dataclasses.fields(Sizes):
        flag, meaning = size.name.replace("_", "-"), f"{size.metadata['help']} ({size.default:,})"
        add(f"--{flag}", type=_above_zero(type(size.default)), metavar="N", help=meaning)
    asked = parser.parse_intermixed_args(argv)
    for name in set(asked.sections) - set(SECTIONS):
        parser.error(f"{name!r} is not one of {', '.join(SECTIONS)}. {parser.epilog}")
    if asked.write and asked.chart:
        parser.error("--write puts the chart in docs/images, so it takes no --chart.")
    return asked


def main(argv: list[str]) -> int:
    if argv and argv[0] in SCRIPTS:
        return subprocess.call([sys.executable, "-m", f"benchmarks.{argv[0]}", *argv[1:]])
    asked = _arguments(argv)
    given = {size.name: getattr(asked, size.name) for size in dataclasses.fields(Sizes)}
    sizes = dataclasses.replace(
        TINY if asked.tiny else Sizes(), **{k: v for k, v in given.items() if v}
    )
    entrants = [
        name
        for name in asked.server or network.ENTRANTS
        if network.ENTRANTS[name].protocol == "parlour" or not asked.no_peers
    ]
    chart = PAGE.parent / CHART if asked.write else asked.chart
    reports = {
        "network": lambda: network.report(sizes, entrants, chart),
        "pages": lambda: pages.report(sizes, asked.against),
        "engine": lambda: engine.report(sizes, with_peers=not asked.no_peers),
        "scale": lambda: scale.report(sizes, asked.part or list(scale.PARTS)),
    }
    for section in asked.sections or SECTIONS:
        machine = hardware()
        text = f"{reports[section]()}\n\nHardware: {machine}"
        print(f"## {section.title()}\n\n{text}\n", flush=True)
        if asked.write:
            picture = f"![Moves a second, as in the table below]({CHART})\n\n"
            write_section(PAGE, section, picture + text if section == "network" else text)
            write_section(README, "figures", headlines(PAGE))
    return 0


if __name__ == "__main__":
    # As for Ctrl-C, so that no server is left running.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.exit(main(sys.argv[1:]))
