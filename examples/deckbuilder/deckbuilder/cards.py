"""The cards: what each one says, and under that, the same in Python."""

from collections.abc import Callable
from typing import ClassVar

from parlour import ask, ask_all, between, flow, subset

from .events import Climbed, Dismissed, Guarded, Heckled, Staged
from .moves import Choose, Climb, PutUpWithIt, SendStrongman
from .table import Card, Player, Table, names, take


@flow
async def choose(
    player: Player,
    prompt: str,
    *,
    least: int = 0,
    most: int | None = None,
    where: Callable[[Card], bool] = lambda card: True,
) -> list[Card]:
    """Takes the cards that the player chooses out of their hand."""
    if not (allowed := names(filter(where, player.hand))):
        return []
    move = await ask(
        "choose",
        player.seat,
        Choose,
        options=lambda: [Choose(subset(allowed, least, most))],
        prompt=prompt,
    )
    return [take(player.hand, name) for name in move.cards]


class Stagehand(Card):
    text = "Cannot be staged. Brings 1 coin when you pass the hat."


class Heckler(Card):
    text = "Cannot be staged, and brings no coin."
    tip = 0


class Act(Card):
    """A card that can be hired and staged. Most begin by giving some of these."""

    copies: ClassVar[int] = 5
    coins: ClassVar[int] = 0
    fans: ClassVar[int] = 0
    draws: ClassVar[int] = 0
    acts: ClassVar[int] = 0

    @flow
    async def perform(self, table: Table, player: Player) -> None:
        table.emit(Staged(player.seat, self.name))
        player.coins += self.coins
        player.acts_left += self.acts
        table.win_fans(player, self.fans)
        table.draw(player, self.draws)


class Attack(Act):
    """An act that then strikes each rival who does not send a Strongman."""

    threat: ClassVar[str]

    @flow
    async def perform(self, table: Table, player: Player) -> None:
        await super().perform(table, player)

        # Every rival is asked, with a Strongman or without, so that being asked tells nothing.
        def replies(seat: int) -> list[SendStrongman | PutUpWithIt]:
            guarded = Strongman() in table.players[seat].hand
            return [SendStrongman(), PutUpWithIt()] if guarded else [PutUpWithIt()]

        answers = await ask_all(
            "guard",
            [rival.seat for rival in table.rivals(player)],
            SendStrongman | PutUpWithIt,
            options=replies,
            prompt=f"A {self.name} is coming! Unless you send a Strongman, {self.threat}",
        )
        # All Strongmen are shown before the next wait: `resample` cannot reach a secret in a local.
        victims = []
        for rival in table.rivals(player):
            if answers[rival.seat] == SendStrongman():
                Strongman().see_off(self, table, rival)
            else:
                victims.append(rival)
        for victim in victims:
            await self.strike(table, victim)

    @flow
    async def strike(self, table: Table, rival: Player) -> None:
        raise NotImplementedError


class Fiddler(Act):
    text = "+1 fan, +1 card, +1 act."
    cost, fans, draws, acts = 3, 1, 1, 1
    copies = 7


class Juggler(Act):
    text = "+4 coins, +1 act."
    cost, coins, acts = 4, 4, 1


class Magician(Act):
    text = "+3 cards, +1 act. Then discard a card."
    cost, draws, acts = 4, 3, 1

    @flow
    async def perform(self, table: Table, player: Player) -> None:
        await super().perform(table, player)
        table.discard(player, await choose(player, "Magician: discard a card", least=1, most=1))


class Lion(Act):
    text = "+2 coins. Dismiss up to 2 cards from your hand for good."
    cost, coins = 3, 2

    @flow
    async def perform(self, table: Table, player: Player) -> None:
        await super().perform(table, player)
        if eaten := await choose(player, "Lion: dismiss up to 2 cards for good", most=2):
            table.dismissed += eaten
            table.emit(Dismissed(player.seat, names(eaten)))


class Clown(Act):
    text = "Discard any Stagehands and Hecklers: +1 fan for a Stagehand, +2 for a Heckler."
    cost = 4

    @flow
    async def perform(self, table: Table, player: Player) -> None:
        await super().perform(table, player)
        stooges = await choose(
            player,
            "Clown: discard any Stagehands for 1 fan each, and Hecklers for 2",
            where=lambda card: not isinstance(card, Act),
        )
        table.discard(player, stooges)
        table.win_fans(player, sum(2 if card == Heckler() else 1 for card in stooges))


class Acrobat(Act):
    text = "Turn up and discard 1 to 4 cards of your deck. If no two are alike, +2 fans for each."
    cost = 4

    @flow
    async def perform(self, table: Table, player: Player) -> None:
        await super().perform(table, player)
        climb = await ask(
            "climb",
            player.seat,
            Climb,
            options=lambda: [Climb(between(1, 4))],
            prompt="Acrobat: turn up how many cards? 2 fans each, but none if two are alike",
        )
        turned = table.turn_up(player.deck, climb.height)
        player.deck.discards += turned
        fell = len(set(turned)) < len(turned)
        table.emit(Climbed(player.seat, names(turned), fell))
        if not fell:
            table.win_fans(player, 2 * len(turned))


class Ringmaster(Act):
    text = "Stage another kind of act from your hand, and perform it twice."
    cost = 5
    copies = 4

    @flow
    async def perform(self, table: Table, player: Player) -> None:
        await super().perform(table, player)
        for star in await choose(
            player,
            "Ringmaster: choose an act to perform twice",
            most=1,
            where=lambda card: isinstance(card, Act) and card != self,
        ):
            assert isinstance(star, Act)
            player.stage.append(star)
            for _ in range(2):
                await star.perform(table, player)


class Elephant(Act):
    text = "+6 fans."
    cost, fans = 7, 6


class Pickpocket(Attack):
    text = "+3 coins. Attack: each rival discards down to 3 cards."
    threat = "you must discard down to 3 cards"
    cost, coins = 4, 3
    copies = 4

    @flow
    async def strike(self, table: Table, rival: Player) -> None:
        if (over := len(rival.hand) - 3) > 0:
            lost = await choose(rival, "Pickpocket: discard down to 3 cards", least=over, most=over)
            table.discard(rival, lost)


class Gossip(Attack):
    text = "+2 fans. Attack: each rival adds a Heckler to their discards, while any are left."
    threat = "you get a Heckler"
    cost, fans = 5, 2
    copies = 4

    @flow
    async def strike(self, table: Table, rival: Player) -> None:
        if table.hecklers:
            rival.deck.discards.append(table.hecklers.pop())
            table.emit(Heckled(rival.seat))


class Strongman(Act):
    text = "+2 fans. Reaction: discard this to escape an attack, for +2 fans and +1 card."
    cost, fans = 3, 2

    def see_off(self, attack: Attack, table: Table, player: Player) -> None:
        table.emit(Guarded(player.seat, attack.name))
        table.win_fans(player, 2)
        table.draw(player, 1)
        player.deck.discards.append(take(player.hand, self.name))


ACTS = (
    Fiddler(),
    Lion(),
    Strongman(),
    Acrobat(),
    Clown(),
    Juggler(),
    Magician(),
    Pickpocket(),
    Gossip(),
    Ringmaster(),
    Elephant(),
)
