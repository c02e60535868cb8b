"""How a table's match ended: its standings, and what they pay."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from parlour.engine import Left, Result, Standing, cash_standings, standings_of
from parlour.hall.table.table import Table


def who_left(table: Table) -> dict[int, Left]:
    """Says which seats are not being played by their own players, and why."""
    terms, left = table.terms, dict[int, Left]()
    for number, seat in table.seats.items():
        if seat.outcome == "resigned":
            left[number] = "resigned"
        elif seat.bot and seat.holder and not seat.outcome and number not in terms.leaving:
            left[number] = "absent"
    return left | dict.fromkeys(terms.out_of_time, "out_of_time")


def work_out_standings(table: Table, result: Result, left: Mapping[int, Left]) -> list[Standing]:
    """Orders those who are seated, and those former players whom the result or their chips name."""
    names = {number: seat.name for number, seat in table.seats.items()}
    latest = {each.holder or each.seat: each for each in table.terms.former}
    if table.goes_by_chips:
        stakes = table.match.stakes if table.match else {}
        nets = {}
        for number, seat in table.seats.items():
            earlier = latest.pop(seat.holder or number, None)
            nets[number] = result.payouts.get(number, 0) - stakes.get(number, seat.stake)
            nets[number] += (earlier and earlier.net) or 0
        gone = {each.seat: each.net for each in latest.values() if each.net is not None}
        names |= {each.seat: each.name for each in latest.values()}
        return cash_standings(nets | gone, names, gone)

    named, left = {*result.winners, *result.scores, *result.places}, dict(left)
    for each in table.terms.former:
        if each.seat in named:
            names[each.seat] = each.name
            if each.holder in table.terms.removed:
                left[each.seat] = "resigned"
    return standings_of(result, names, left, table.match.teams if table.match else None)


def standings_at(table: Table) -> Sequence[Standing]:
    """Gives the standings of a match that has a result, and otherwise nothing."""
    if table.result is None or table.terms.standings:
        return table.terms.standings
    # It ended before standings were stored, and the outcomes that it was given then still hold.
    outcomes = {number: seat.outcome for number, seat in table.seats.items()}
    result = replace(table.result, winners=[n for n in outcomes if outcomes[n] == "won"])
    return [
        replace(each, outcome=outcomes.get(each.seat) or each.outcome)
        for each in work_out_standings(table, result, who_left(table))
    ]


def why_last(table: Table, standing: Standing) -> str | None:
    """Says why a seat did not finish. Unlike a standing's `left`, this can be "removed"."""
    holders = {each.seat: each.holder for each in table.terms.former}
    holders |= {number: seat.holder for number, seat in table.seats.items()}
    if standing.left and holders.get(standing.seat) in table.terms.removed:
        return "removed"
    return standing.left and standing.left.replace("_", " ")


def work_out_payouts(table: Table, result: Result, standings: Sequence[Standing]) -> dict[int, int]:
    """Gives what each seat is paid. A pot that a stand-in won goes to the true winners.

    Only chips that the players put in are passed on. The house keeps any prize of its own.
    """
    assert table.match is not None
    stakes, paid = table.match.stakes, dict(result.payouts)
    is_a_pot = sum(paid.values()) + result.rake <= sum(stakes.values())
    heirs = [x.seat for x in standings if x.outcome == "won" and x.seat in table.seats and is_a_pot]
    unclaimed = 0
    for each in standings:
        seat, is_a_winner = table.seats.get(each.seat), each.seat in result.winners
        if each.seat in paid and seat and (seat.has_given_up or (each.left and is_a_winner)):
            unclaimed += paid[each.seat] * is_a_winner
            keeps_stake = not (seat.has_given_up or heirs)
            paid[each.seat] = min(paid[each.seat], stakes.get(each.seat, 0) * keeps_stake)
    for at, heir in enumerate(heirs if unclaimed else ()):
        share, odd = divmod(unclaimed, len(heirs))
        paid[heir] = paid.get(heir, 0) + share + (at < odd)
    return paid


def payouts_at(table: Table) -> Mapping[int, int]:
    """Gives what each seat of a finished match was due, before the host's cap."""
    assert table.result is not None
    return table.result.payouts if table.terms.payouts is None else table.terms.payouts


def announced_result(table: Table) -> Result | None:
    """Gives the rules' result, with the standings' winners and places, and what was paid."""
    if (result := table.result) is None:
        return None
    standings = standings_at(table)
    winners = [each.seat for each in standings if each.outcome == "won"]
    if result.places and any(each.left for each in standings):
        result = replace(result, places={each.seat: each.place for each in standings})
    paid = {n: table.capped(table.seats.get(n), chips) for n, chips in payouts_at(table).items()}
    is_as_given = set(winners) == set(result.winners)
    return replace(result, winners=result.winners if is_as_given else winners, payouts=paid)
