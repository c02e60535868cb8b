"""The phrases of which commissions are made. They are model-written.

Each comes with its misprint. Either of a pair may be the one that was meant, so an odd phrase is
no sign of a misprint.
"""

from parlour import Rng

Commission = tuple[str, ...]
"""Its three lines: who to draw, with what, and where."""

WHO = (
    ("a goat", "a ghost"),
    ("a mouse", "a moose"),
    ("a duck", "a duke"),
    ("a wizard", "a lizard"),
    ("a king", "a kid"),
    ("a bear", "a boar"),
    ("a cat", "a bat"),
    ("a dog", "a frog"),
    ("a monkey", "a donkey"),
    ("a snail", "a snake"),
    ("a pirate", "a pilot"),
    ("a parrot", "a carrot"),
    ("a cow", "a crow"),
    ("a diver", "a driver"),
    ("an eagle", "a beagle"),
    ("a robot", "a rabbit"),
    ("a chef", "a thief"),
    ("a sheep", "a sheriff"),
    ("a bee", "a bean"),
    ("a puffin", "a muffin"),
    ("a boxer", "a baker"),
    ("an ox", "a fox"),
    ("a vampire", "an umpire"),
    ("a spider", "a skier"),
    ("a snowman", "a showman"),
    ("a pig", "a pug"),
    ("an elf", "an elk"),
    ("a sailor", "a tailor"),
    ("a mummy", "a puppy"),
    ("a worm", "a wolf"),
)
WITH_WHAT = (
    ("with a cake", "with a rake"),
    ("with a map", "with a mop"),
    ("with a crown", "with a clown"),
    ("with a beard", "with a bird"),
    ("with a bell", "with a ball"),
    ("with a fork", "with a cork"),
    ("with a sock", "with a clock"),
    ("with a hat", "with a harp"),
    ("with a book", "with a hook"),
    ("with a fan", "with a pan"),
    ("with a pie", "with a tie"),
    ("with wings", "with rings"),
    ("with a candle", "with a sandal"),
    ("with a drum", "with a plum"),
    ("with a kite", "with a knife"),
    ("with a lemon", "with a melon"),
    ("with a flag", "with a bag"),
    ("with a rose", "with a hose"),
    ("with a cap", "with a cape"),
    ("with a ladder", "with a letter"),
    ("with a bone", "with a phone"),
    ("with a hammer", "with a hamster"),
    ("with a kettle", "with a kitten"),
    ("with a saw", "with a straw"),
    ("with a key", "with a ski"),
    ("with a racket", "with a rocket"),
    ("with dice", "with mice"),
    ("with a lamp", "with a lamb"),
    ("with a fish", "with a dish"),
    ("with a mug", "with a bug"),
)
WHERE = (
    ("in a boat", "in a boot"),
    ("on a horse", "on a house"),
    ("in the rain", "in a train"),
    ("on the moon", "on a spoon"),
    ("in a cave", "in a cage"),
    ("on a beach", "on a bench"),
    ("on a bridge", "on a fridge"),
    ("in a car", "in a jar"),
    ("on a tower", "on a flower"),
    ("in a bed", "in a shed"),
    ("on a mountain", "on a fountain"),
    ("in a desert", "in a dessert"),
    ("in a tent", "in a tank"),
    ("on a wheel", "on a whale"),
    ("in a net", "in a nest"),
    ("on a chair", "on the stairs"),
    ("in a bus", "in a bush"),
    ("on a plane", "on a planet"),
    ("in a cloud", "in a crowd"),
    ("by a wall", "by a well"),
    ("on a cliff", "on a lift"),
    ("under a tree", "under the sea"),
    ("on a rope", "on a roof"),
    ("in the snow", "in a show"),
    ("on a swing", "on a swan"),
    ("by a fire", "by a tyre"),
    ("in a bath", "on a path"),
    ("on a table", "on a cable"),
    ("on a camel", "on a canal"),
    ("in a box", "in a bowl"),
)
_LINES = (WHO, WITH_WHAT, WHERE)
_MISPRINT_OF = {x: y for pairs in _LINES for pair in pairs for x, y in (pair, pair[::-1])}


def new_commission(rng: Rng, used: list[Commission]) -> Commission:
    """Makes one that has no phrase of an earlier one, nor the misprint of such a phrase."""
    seen = {phrase for commission in used for phrase in commission}
    fresh = ([pair for pair in pairs if seen.isdisjoint(pair)] for pairs in _LINES)
    return tuple(rng.choice(rng.choice(pairs)) for pairs in fresh)


def misprinted(commission: Commission, rng: Rng) -> Commission:
    """Gives the commission with one of its lines gone wrong."""
    wrong = rng.choice(commission)
    return tuple(_MISPRINT_OF[line] if line == wrong else line for line in commission)
