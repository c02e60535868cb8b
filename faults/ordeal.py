"""One run: play, break things in turn, let the clients finish, and examine what is stored."""

import asyncio
import itertools
import random
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from faults.crowd import every_game_moves, playing
from faults.notes import Notes
from faults.rig import Rig, rig_for
from faults.verdict import examine

_SECONDS_TO_RECOVER = 60
_MOVES_BETWEEN_FAULTS = 5


@dataclass
class Report:
    problems: list[str]
    faults: Counter[str]
    moves: Counter[str]
    """Those acknowledged, by game."""
    counts: Counter[str]


@dataclass
class Ordeal:
    store: str
    kills: int
    nodes: int = 2
    crowds: int = 1
    pace: float = 0.05
    hasty: bool = False
    only_kills: bool = False

    async def run(self, folder: Path, progress: Callable[[str], None] = lambda _: None) -> Report:
        async with rig_for(self.store, folder, self.hasty, self.nodes) as rig:
            url = f"http://127.0.0.1:{rig.front.port}"
            async with playing(url, self.pace, self.crowds) as notes:
                await every_game_moves(notes)
                faults = await self._break_things(rig, notes, progress)
                await every_game_moves(notes)
            for node in rig.nodes:
                await node.kill()
            problems, counts = await examine(rig.db, notes)
        counts["requests sent again"] = notes.retries
        counts["replies of 503"] = notes.unavailable
        return Report(problems, faults, notes.moves, counts)

    async def _break_things(
        self, rig: Rig, notes: Notes, progress: Callable[[str], None]
    ) -> Counter[str]:
        done: Counter[str] = Counter()
        others = itertools.cycle(rig.faults.items())
        # However few the kills, each other fault has its turn.
        per_kill = 0 if self.only_kills else -(-len(rig.faults) // max(self.kills, 1))
        try:
            for _ in range(self.kills):
                for name, fault in itertools.islice(others, per_kill):
                    await fault()
                    done[name] += 1
                    await _play_goes_on(notes)
                await self._kill(rig, notes, at_once=done["kills"] % 2 == 0)
                done["kills"] += 1
                await _play_goes_on(notes)
                progress(f"Kills: {done['kills']}. Moves acknowledged: {notes.moves.total():,}.")
        except TimeoutError:
            notes.surprises.append(f"Play did not go on after {dict(done)}.")
        return done

    async def _kill(self, rig: Rig, notes: Notes, at_once: bool) -> None:
        # Half of the kills come the instant after an acknowledgement, which is the worst one.
        await _play_goes_on(notes)
        if not at_once:
            await asyncio.sleep(random.uniform(0, 0.2))
        node = random.choice(rig.nodes)
        await node.kill()
        await node.start()


async def _play_goes_on(notes: Notes) -> None:
    for _ in range(_MOVES_BETWEEN_FAULTS):
        await asyncio.wait_for(notes.next_move(), _SECONDS_TO_RECOVER)
