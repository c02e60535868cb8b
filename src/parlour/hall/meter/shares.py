"""Who pays for the server's time, what each has used lately, and whether they must wait.

Time is shared by address first and then by player, since a new guest costs nothing to make.
Nobody waits while the server has nothing else to do.
"""

from collections import OrderedDict
from contextlib import suppress
from ipaddress import ip_address, ip_network

from parlour.hall.meter.turns import Turns

PLAYERS_SHARE, ADDRESSES_SHARE = 0.1, 0.25
"""The part of the server's time that one can use for ever, and never wait."""
BURST = 0.05
"""The seconds that either can use at once, before its requests give way."""
PLAYERS_BURST, ADDRESSES_BURST = 0.25, 1.0
"""The same for moves and drawings. An address's is enough for a whole class's answers."""

TRIFLING = 0.0005

# Debts are kept as the seconds that it takes to pay them off.
_PLAYER_IS_BUSY = BURST / PLAYERS_SHARE
_PLAYER_IS_OVER = PLAYERS_BURST / PLAYERS_SHARE
_ADDRESS_IS_BUSY = BURST / ADDRESSES_SHARE
_ADDRESS_IS_OVER = ADDRESSES_BURST / ADDRESSES_SHARE
_LONGEST_DEBT = 2 * _ADDRESS_IS_OVER

_REST = 3
"""After work for those who are over their share, they all rest for this many times as long."""
_LONGEST_REST = 2
_WARINESS = 25
"""They keep out of the way for this many times their own usual step, after anyone else's work."""
_LEAST_WARY, _MOST_WARY = 0.02, 0.5
_BETWEEN_STEPS, _LONGEST_MOVE = 0.001, 0.004
"""The longest gap between the steps of one ordinary move, and the longest that they all take."""
_MOST_ACCOUNTS = 20_000
_TABLES = "'s tables"


class Account:
    """An account is what one address, or one player at an address, has used lately.

    Each figure is the time at which that debt will have been paid off.
    """

    __slots__ = ("has_been_full", "paid_at", "stored_until", "thought_until")

    def __init__(self) -> None:
        self.paid_at = self.thought_until = self.stored_until = 0.0
        self.has_been_full = False
        """Whether an allowance of storage has ever been used up here. If not, none is looked at."""


class Payer(Account):
    """A payer is one player at one address. All the strangers at an address are one payer."""

    __slots__ = ("address", "meter", "name", "network", "unbilled", "usual")

    def __init__(self, meter: "Meter", address: Account, network: str, name: str) -> None:
        super().__init__()
        self.meter, self.address, self.network, self.name = meter, address, network, name
        self.unbilled = 0.0
        """Seconds yet to be charged. A move's parts are added here while they are `TRIFLING`."""
        self.usual = 0.0
        """About how many seconds its longer steps have taken of late."""

    def charge(self, seconds: float, now: float) -> None:
        """Adds work that has just ended. `now` is from `perf_counter`."""
        address, meter = self.address, self.meter
        seconds, self.unbilled = seconds + self.unbilled, 0
        own_debt, debt = self.paid_at - now, address.paid_at - now
        # It goes by the debt so far, so that one hiccup of the machine makes nobody rest.
        if own_debt > _PLAYER_IS_BUSY:
            self._rest_after(seconds, now)
        else:
            meter.wanted_by_a_player_at = now
            if debt <= _ADDRESS_IS_OVER:
                meter.wanted_by_an_address_at = now
            if debt <= _ADDRESS_IS_BUSY:
                meter.wanted_by_a_quiet_address_at = now
            elif self.is_held(now) or now - meter.wanted_by_a_quiet_address_at < _MOST_WARY:
                self._rest_after(seconds, now)
        own_debt = (own_debt if own_debt > 0 else 0) + seconds / PLAYERS_SHARE
        debt = (debt if debt > 0 else 0) + seconds / ADDRESSES_SHARE
        self.paid_at = now + (own_debt if own_debt < _LONGEST_DEBT else _LONGEST_DEBT)
        address.paid_at = now + (debt if debt < _LONGEST_DEBT else _LONGEST_DEBT)
        self.usual = seconds if seconds > self.usual else 0.8 * self.usual + 0.2 * seconds

    def _rest_after(self, seconds: float, now: float) -> None:
        meter = self.meter
        since = meter.rests_until if now < meter.rests_until and self.rest_left(now) else now
        meter.rests_until = min(since + _REST * seconds, now + _LONGEST_REST)

    def is_over_its_own_share(self, now: float) -> bool:
        return self.paid_at - now > _PLAYER_IS_BUSY

    def is_busy(self, now: float) -> bool:
        """Whether so much is being done for it, or for its address, that its steps take turns."""
        return self.paid_at - now > _PLAYER_IS_BUSY or self.address.paid_at - now > _ADDRESS_IS_BUSY

    def is_held(self, now: float) -> bool:
        """Whether it is over its share while someone who is not wants the server."""
        if self.paid_at - now > _PLAYER_IS_OVER:
            return now < self.meter.wanted_by_a_player_at + self._wariness()
        wanted_at = self.meter.wanted_by_an_address_at
        return (
            now - wanted_at < _MOST_WARY
            and self.address.paid_at - now > _ADDRESS_IS_OVER
            and now < wanted_at + self._wariness()
        )

    def _wariness(self) -> float:
        return min(max(_WARINESS * self.usual, _LEAST_WARY), _MOST_WARY)

    def rest_left(self, now: float) -> float:
        """The seconds until it may have a turn."""
        meter, debt = self.meter, self.address.paid_at - now
        if self.paid_at - now > _PLAYER_IS_BUSY:
            since = now - meter.wanted_by_a_player_at
        elif debt > _ADDRESS_IS_OVER:
            since = now - meter.wanted_by_an_address_at
        elif debt > _ADDRESS_IS_BUSY:
            since = now - meter.wanted_by_a_quiet_address_at
        else:
            return 0
        if since > (wariness := self._wariness()):
            return 0
        if now < meter.rests_until:
            return min(meter.rests_until - now, wariness - since)
        # The other's move may be half done, and that is worth a little more waiting.
        return max(_BETWEEN_STEPS - since, 0) if now < meter.rests_until + _LONGEST_MOVE else 0

    @property
    def tables(self) -> "Payer":
        """Who pays for the timers and bots of its tables. So those never hold up its own moves."""
        return self.meter.payer(self.network, self.name.removesuffix(_TABLES) + _TABLES)


class Meter:
    """The meter keeps one server's accounts, in memory."""

    def __init__(self) -> None:
        self.turns = Turns()
        self.rests_until = 0.0
        self.wanted_by_a_player_at = self.wanted_by_an_address_at = float("-inf")
        """When work was last done for someone who is within that share."""
        self.wanted_by_a_quiet_address_at = float("-inf")
        self._addresses: OrderedDict[str, Account] = OrderedDict()
        self._payers: OrderedDict[tuple[str, str], Payer] = OrderedDict()

    def payer(self, address: str, name: str = "") -> Payer:
        """`name` is anything that tells one player at this address from the others."""
        network = _network_of(address) if ":" in address else address
        if (account := self._addresses.get(network)) is None:
            account = self._addresses[network] = Account()
        if (payer := self._payers.get(key := (network, name))) is None:
            payer = self._payers[key] = Payer(self, account, network, name)
        self._addresses.move_to_end(network)
        self._payers.move_to_end(key)
        for accounts in (self._addresses, self._payers):
            if len(accounts) > _MOST_ACCOUNTS:
                accounts.popitem(last=False)
        return payer


def _network_of(address: str) -> str:
    """One household has a whole /64 of IPv6 addresses to pick from."""
    with suppress(ValueError):
        mapped = getattr(ip_address(address), "ipv4_mapped", None)
        return str(mapped or ip_network(f"{address}/64", strict=False))
    return address
