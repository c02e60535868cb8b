"""Says which moves are allowed, and why the others are not."""

import re
import unicodedata

from .exchange import Clue, Exchange, LockIn, Plug, Tap, Unplug

LONGEST_CLUE = 20

Refusal = tuple[str, str] | None


def spelt(clue: Clue) -> str:
    """Gives a clue as it is shown: in capitals, and in one spelling of each letter."""
    return unicodedata.normalize("NFKC", clue.word).strip().upper()


def judge_clue(exchange: Exchange, clue: Clue) -> Refusal:
    word = spelt(clue)
    letters = re.sub("['’-]", "", word)
    # Many scripts write their vowels as marks.
    is_a_word = letters and all(unicodedata.category(each)[0] in "LM" for each in letters)
    if not is_a_word or len(word) > LONGEST_CLUE:
        return "not_a_word", f"A clue is one word, of up to {LONGEST_CLUE} letters."
    for shown in exchange.words:
        is_part_of_it = len(letters) > 3 and letters in shown
        if is_part_of_it or letters.startswith(shown) or letters.endswith(shown):
            return "on_the_board", f"That is too like {shown}, which is on the board."
    return None


def judge_word(exchange: Exchange, move: Plug | Unplug | Tap) -> Refusal:
    if move.word not in exchange.words:
        return "no_such_word", "That word is not on the board."
    return None


def judge_plug(exchange: Exchange, seat: int, plug: Plug) -> Refusal:
    if plug.word in exchange.team_of(seat).line.dead:
        return "dead_line", "That line is dead, so it is not one of your two."
    return judge_word(exchange, plug)


def judge_lock(exchange: Exchange, seat: int, lock: LockIn) -> Refusal:
    line = exchange.team_of(seat).line
    if (sorted(lock.plugs), lock.tap) != (sorted(line.plugs), line.tap):
        return "changed", "A teammate has just changed the answer. Have another look."
    return None
