"""A right answer earns points, and the points decide the places."""

from datetime import timedelta

from msgspec.structs import replace

from parlour import Result
from parlour.games.quiz.kinds import marked
from parlour.games.quiz.state import Quiz, Standing

FOR_BEING_RIGHT, FOR_SPEED = 500, 500
LEADERS = 8


def points_on_offer(quiz: Quiz) -> int:
    """This is what a wholly right answer would earn at this moment."""
    for_speed = FOR_SPEED * quiz.time_left // timedelta(seconds=quiz.seconds_allowed)
    return (FOR_BEING_RIGHT + for_speed) * quiz.question.weight


def score(quiz: Quiz) -> None:
    quiz.scored += 1
    for seat, was in quiz.standings.items():
        mark, gained = marked(quiz.question, quiz.answers.get(seat))
        quiz.standings[seat] = Standing(was.score + gained, gained, was.right + (mark == "right"))
    rank(quiz)


def rank(quiz: Quiz) -> None:
    """Those who are level share a place."""
    best_first = sorted(quiz.standings, key=lambda seat: -quiz.standings[seat].score)
    places: dict[int, int] = {}
    for place, seat in enumerate(best_first, 1):
        standing = quiz.standings[seat]
        quiz.standings[seat] = replace(standing, place=places.setdefault(standing.score, place))
    quiz.leaders = tuple(best_first[:LEADERS])


def podium(quiz: Quiz) -> Result:
    quiz.begin("podium", 0)
    rank(quiz)
    scores = {seat: each.score for seat, each in quiz.standings.items()}
    winners = [seat for seat, each in quiz.standings.items() if each.place == 1 and each.score]
    return Result(winners=winners, scores=scores)
