"""A service that takes notices, and often fails."""

import asyncio
import random
from collections import Counter

from parlour.hall.notices.letters import Letter, TryAgain
from parlour.store.addresses import Address


class Post:
    def __init__(self, rng: random.Random, faults: Counter[str]) -> None:
        self._rng, self._faults = rng, faults
        self.is_mended = False
        self.taken: list[tuple[str, Letter]] = []
        """Each letter that it took, with the id of its address. A repeat is here twice."""

    async def deliver(self, letter: Letter, address: Address) -> None:
        await asyncio.sleep(self._rng.uniform(0.01, 0.3))
        fate = 1 if self.is_mended else self._rng.random()
        if fate > 0.2:
            self.taken.append((address.id, letter))
        if fate < 0.3:  # Between the two, it took the letter and its answer was lost.
            self._faults["failures of the post"] += 1
            if fate < 0.03:
                await asyncio.sleep(60)
            raise TryAgain("busy", 3) if fate < 0.1 else ConnectionError
