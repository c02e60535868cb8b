"""The board: where the obstacles stand, and where racers may start."""

from bisect import bisect_left
from typing import Literal

from msgspec import Struct

from parlour import Rng

Direction = Literal["left", "right", "up", "down"]
Cell = tuple[int, int]

STEPS: dict[Direction, Cell] = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


def middle_of(width: int, height: int) -> Cell:
    return width // 2, height // 2


class Course(Struct, frozen=True):
    """It is saved with every commit, so a cell is kept as one number: `y * width + x`."""

    width: int
    height: int
    obstacles: tuple[int, ...]
    """In rising order."""
    starts: tuple[int, ...]
    """The free border cells from which the destination can be reached."""

    @property
    def destination(self) -> Cell:
        return middle_of(self.width, self.height)

    def cell(self, number: int) -> Cell:
        return number % self.width, number // self.width

    def is_free(self, x: int, y: int) -> bool:
        number = y * self.width + x
        place = bisect_left(self.obstacles, number)
        on_board = 0 <= x < self.width and 0 <= y < self.height
        return on_board and self.obstacles[place : place + 1] != (number,)


def lay_out(width: int, height: int, obstacles: int, rng: Rng) -> Course:
    """One way out from the destination is kept clear, so there is always a start."""
    empty = Course(width, height, (), ())
    clear = _way_out(empty, rng)
    cells = [number for number in range(width * height) if number not in clear]
    blocked = sorted(rng.sample(cells, obstacles))
    reached = _within_reach(empty, set(blocked))
    starts = sorted(number for number in reached if _on_border(empty, *empty.cell(number)))
    return Course(width, height, tuple(blocked), tuple(starts))


def _on_border(course: Course, x: int, y: int) -> bool:
    return x in (0, course.width - 1) or y in (0, course.height - 1)


def _way_out(course: Course, rng: Rng) -> set[int]:
    """It never turns back, so it takes less than half of the board."""
    steps = [(rng.choice((-1, 1)), 0), (0, rng.choice((-1, 1)))]
    x, y = course.destination
    way = {y * course.width + x}
    while not _on_border(course, x, y):
        across, down = rng.choice(steps)
        x, y = x + across, y + down
        way.add(y * course.width + x)
    return way


def _within_reach(course: Course, blocked: set[int]) -> set[int]:
    width, size = course.width, course.width * course.height
    x, y = course.destination
    reached: set[int] = set()
    edge = {y * width + x}
    while edge:
        reached |= edge
        beside = {each + 1 for each in edge if (each + 1) % width}
        beside |= {each - 1 for each in edge if each % width}
        beside |= {each - width for each in edge if each >= width}
        beside |= {each + width for each in edge if each + width < size}
        edge = beside - blocked - reached
    return reached
