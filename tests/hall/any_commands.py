"""Draws a table, and then commands for it: mostly the next move, and now and then anything."""

from msgspec.structs import replace

from faults.small_games import BLINDING, ENDLESS, GAMES
from parlour.hall.features import NewTable
from parlour.hall.features.changing_seats import ChangeSeat
from parlour.hall.features.claiming import Claim
from parlour.hall.features.clocks import TimeBank
from parlour.hall.features.following_players import Follow
from parlour.hall.features.hosting import HandOver, Remove, RemoveAnywhere
from parlour.hall.features.language import NoteLanguage
from parlour.hall.features.leaving import ComeBack, GiveWay, Leave, Resign
from parlour.hall.features.locking import Lock
from parlour.hall.features.moves import MakeBotMove, MakeMove
from parlour.hall.features.ratings import is_rated
from parlour.hall.features.rooms import Inform, Offer
from parlour.hall.features.seating import AddBot, Create, Dealing, Sit, Start
from parlour.hall.features.stakes import CallOff
from parlour.hall.features.talking import Mute
from parlour.hall.features.teams import ChooseTeam, ShuffleTeams
from parlour.hall.features.undo import Undo
from parlour.hall.features.upkeep import Park, Refresh, RestBots, Resume, Wake
from parlour.hall.handling import Once
from parlour.hall.lobby.terms import terms_for
from parlour.hall.settings import Settings
from parlour.hall.table.commands import Look
from parlour.hall.time import SECOND
from parlour.store.matches import Seat
from parlour.store.receipts import Receipt

PEOPLE = ["ada", "bo", "cy", "di", "ed", "flo"]
MATCH_ID = "m"
SETTINGS = Settings(max_bet=50, max_payout=100)
_BOT = Seat(None, "Random", bot="random")
_DAY = 86_400


class Drawer:
    """A drawer makes up the commands of one match.

    Each match favours a few kinds of command, and some of its people never move. That reaches
    long chains, such as three timeouts and then a claim, which an even draw would seldom make.
    """

    def __init__(self, rng, game):
        self.rng, self.game, self.table = rng, GAMES[game], None
        self.guests = rng.sample(PEOPLE, rng.choice([0, 0, 0, 3] if self.game.stake else [0, 3]))
        self._sleepers = rng.sample(PEOPLE, rng.choice([0, 0, 2, 3, 4]))
        self._favourites = rng.sample([*DRAWS], 3) + rng.sample(_DECISIVE, 2)
        self._restlessness = rng.choice([0.1, 0.25, 0.5])
        self.dealing = Dealing(str(rng.random()))

    def draw(self, table, now):
        """Gives the next command, and the time at which it arrives."""
        self.table, rng = table, self.rng
        now += round(rng.choices([0, 1, 11, 130, 31 * _DAY], [20, 70, 5, 3, 0.5])[0] * SECOND)
        if table is None:
            return self.maybe_once(self.create()), now
        if table.status == "done" or rng.random() < self._restlessness:
            kind = rng.choice(self._favourites if rng.random() < 0.7 else [*DRAWS])
            return self.maybe_once(DRAWS[kind](self)), now
        if (telling := self._telling_commands()) and rng.random() < 0.2:
            return self.maybe_once(rng.choice(telling)), now + rng.choice([0, 0, 121]) * SECOND
        if table.status == "parked":
            return Resume(), now
        if table.status == "open" and self.game.teams and table.seats and rng.random() < 0.5:
            return self.choose_a_team() if table.free_seats else DRAWS[Start](self), now
        if table.status == "open":
            return (self.sit(), now) if rng.random() < 0.99 else (Wake(), max(now, table.due_at))
        awaited = [table.seats[seat] for _, seat in table.awaited()]
        if any(seat.bot for seat in awaited) and rng.random() < 0.7:
            return self.bot_move(), now
        if awake := [x.holder for x in awaited if not x.bot and x.holder not in self._sleepers]:
            return self.move(rng.choice(awake)), now
        return Wake(), max(now, table.due_at or now)

    def _telling_commands(self):
        """Gives the commands that can succeed only at rare moments, if this is such a moment."""
        table, match = self.table, self.table.match
        people = {number: seat for number, seat in table.seats.items() if seat.holder}
        if match is None:
            return [Start(self.host(), self.dealing)] if len(people) > 1 else []
        present = [seat.holder for seat in people.values() if not seat.bot]
        telling = [Claim(present[0])] * 6 if len(people) > len(present) == 1 else []
        for number, seat in people.items():
            if (seat.bot and not seat.outcome) or number in table.terms.away:
                telling.append(ComeBack(seat.holder))
            if match.can_undo(number):
                telling.append(Undo(seat.holder, None, self.seq()))
        if table.terms.former:
            telling += [self.sit(self.rng.choice(table.terms.former).holder)] * 4
            telling += [CallOff("void")]
        if len(people) > 1 and not (table.is_staked or is_rated(table)):
            telling += [Remove(self.host(), self.seat())] * 3
        if len(people) > len(present) > 1:
            telling += [Resign(self.rng.choice(present))] * 2
        return telling

    def maybe_once(self, command):
        if isinstance(command, Once) or self.rng.random() < 0.8:
            return command
        return self.once(command)

    def once(self, command=None):
        command = command or DRAWS[self.rng.choice([each for each in DRAWS if each != Once])](self)
        return Once(command, Receipt("ada", MATCH_ID, str(self.rng.random()), "a request"))

    def create(self):
        rng, game = self.rng, self.game
        stake = rng.choice([10, 25, 25, 0] if game.name != "cash" else [20]) if game.stake else 0
        options = {"stake": stake, "rounds": rng.choice([1, 2, 5, 5]), "twist": rng.random() < 0.3}
        options["seconds"] = rng.choice([None, None, 8, 300, 300])
        clock = rng.choice([None, None, 10.0, 200.0])
        bank = TimeBank(40.0, 1.0) if clock is None and rng.random() < 0.5 else None
        seats = rng.choice([count for count in (1, 2, 2, 3, 3, 3, 4, 5) if count in game.seats])
        asked = NewTable(game.name, seats, options, clock=clock, time_bank=bank)
        asked = replace(asked, practice=rng.random() < 0.15, seated=rng.random() < 0.85)
        terms, maker = terms_for(game, asked, SETTINGS), rng.choice(PEOPLE)
        if not asked.seated or rng.random() < 0.85:  # A quick match has no host.
            terms = replace(
                terms, maker=maker, maker_name=maker.title(), maker_stands=not asked.seated
            )
        self._terms = terms = replace(terms, host_stood=terms.maker_stands)
        if asked.seated and self.is_rated(maker):
            terms = replace(terms, ratings={maker: 1000})
        seated = [_seat_of(maker)] * asked.seated
        return Create(MATCH_ID, game.name, terms, seated, self.dealing)

    def is_rated(self, holder):
        """The lobby decides this, and tells the table as each person sits down."""
        terms = self.table.terms if self.table else self._terms
        is_fair = not (terms.practice or (self.game.hosted and terms.maker))
        return holder not in self.guests and terms.seats > 1 and is_fair

    def sit(self, holder=None):
        holder = holder or self.rng.choice(PEOPLE)
        is_rated = self.table.status == "open" and self.is_rated(holder)
        return Sit(_seat_of(holder), self.dealing, 1000 if is_rated else None)

    def person(self):
        seated = [seat.holder for seat in self.table.seats.values() if seat.holder]
        return self.rng.choice(seated if seated and self.rng.random() < 0.9 else PEOPLE)

    def host(self):
        return (self.rng.random() < 0.9 and self.table.terms.maker) or self.person()

    def seat(self):
        return self.rng.choice([*self.table.seats] * 4 + [7])

    def seat_and_name(self):
        seat = self.table.seats.get(number := self.seat())
        return number, self.rng.choice([None, None, seat and seat.name, seat and seat.name, "Zed"])

    def seq(self):
        return self.table.seq - (self.rng.random() < 0.05)

    def move(self, holder):
        move = {"type": "pick", "number": self.rng.randint(1, 3)}
        if self.game.name == "captions":
            move = {"type": "write", "text": "ha" * move["number"]}
        return MakeMove(holder, move, None, self.seq())

    def any_move(self):
        if self.game.hosted and self.rng.random() < 0.4:
            return MakeMove(self.host(), {"type": "finish"})
        if self.game.name == "captions" or self.rng.random() < 0.1:
            text = self.rng.choice(["a doodle", BLINDING, ENDLESS])
            return MakeMove(self.person(), {"type": "scribble", "text": text})
        return self.move(self.person())

    def inform(self):
        """Only a table that has ended is followed by another."""
        if self.table.status != "done":
            return Look()
        playing = self.rng.choice([None, (), (self.person(),)])
        version = 1, self.rng.randrange(4)
        return Inform(Offer("next", version, self.game.name, 0, "ada", "Ada", playing), {})

    def choose_a_team(self):
        side = self.rng.choice(["Red", "Blue", None]), self.rng.choice([None, None, "Captain"])
        if self.rng.random() < 0.7:
            return ChooseTeam(self.person(), *side)
        return ChooseTeam(self.host(), *side, *self.seat_and_name())

    def bot_move(self):
        table = self.table
        seats = [seat for _, seat in table.awaited() if table.seats[seat].bot]
        seat = self.rng.choice(seats) if seats else self.seat()
        legal = table.match.legal(seat) if seats else []
        return MakeBotMove(seat, self.rng.choice(legal or [None]), self.seq())


def _seat_of(holder):
    return Seat(holder, holder.title(), is_player=True)


DRAWS = {
    Once: Drawer.once,
    Look: lambda d: Look(),
    Refresh: lambda d: Refresh(),
    Wake: lambda d: Wake(),
    RestBots: lambda d: RestBots(d.rng.random() < 0.5),
    Park: lambda d: Park(d.rng.choice([None, 5])),
    Resume: lambda d: Resume(),
    MakeMove: Drawer.any_move,
    MakeBotMove: Drawer.bot_move,
    Undo: lambda d: Undo(d.person(), None, d.seq()),
    ComeBack: lambda d: ComeBack(d.person()),
    Resign: lambda d: Resign(d.person()),
    Claim: lambda d: Claim(d.person()),
    Create: Drawer.create,
    Sit: Drawer.sit,
    AddBot: lambda d: AddBot(d.host(), _BOT, d.dealing, d.rng.choice([None, None, 1, 2])),
    Leave: lambda d: Leave(d.rng.choice([d.person(), d.host()])),
    Start: lambda d: Start(d.host(), d.dealing),
    Remove: lambda d: Remove(d.host(), *d.seat_and_name()),
    Lock: lambda d: Lock(d.host(), d.rng.random() < 0.3),
    HandOver: lambda d: HandOver(d.host(), *d.seat_and_name()),
    Mute: lambda d: Mute(d.host(), d.person(), d.rng.choice([None, "A name"])),
    CallOff: lambda d: CallOff("void", d.rng.choice([None, d.table.revision, 0, 0])),
    RemoveAnywhere: lambda d: RemoveAnywhere(d.host(), _seat_of(d.person()), d.rng.random() < 0.3),
    NoteLanguage: lambda d: NoteLanguage(d.host(), d.rng.choice(["de", None])),
    GiveWay: lambda d: GiveWay(d.host()),
    Inform: Drawer.inform,
    Follow: lambda d: Follow(d.person(), d.rng.choice(["Ada", "Zed"]), d.rng.random() < 0.5),
    ChangeSeat: lambda d: ChangeSeat(d.host(), d.seat(), *d.seat_and_name()),
    ChooseTeam: Drawer.choose_a_team,
    ShuffleTeams: lambda d: ShuffleTeams(d.host()),
}
"""How each kind of command is drawn."""
_DECISIVE = [Resign, Remove, Leave, Sit, MakeMove, AddBot]
