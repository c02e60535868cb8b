"""Works out the text that a spreadsheet shows for a value in a number format."""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

from parlour.content.rows import Unfit
from parlour.engine import Text

_DIGITS = re.compile(r"([#0?]+(?:,[#0?]+)*)(?:\.([0#?]+))?(?:[Ee]([+-])(0+))?")
_FRACTION = re.compile(r"([#0]+ +)?[?#0]+/(\?+|#+|[1-9]\d*)")
_GENERAL = re.compile("general|@", re.IGNORECASE)
_LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[(?![hms]+\])[^\]]*\]|[_*].')
_CLOCK = re.compile(r"(\[?h+\]?)?[:. ]*(\[?m+\]?)?[:. ]*(\[?s+\]?(?:\.(0+))?)?")
_CLOCK_START = re.compile(r"\[?(h|m+\]|m+[:. ]*s|s)")
_SECONDS_IN = {"h": 3600, "m": 60, "s": 1}


def shown(value: object, form: str | None, cell: str = "A1") -> str:
    """Returns a value as it is shown, such as "50%" for 0.5. Raises `Unfit` for an odd format."""
    if isinstance(value, bool) or not isinstance(value, int | float | date | time | timedelta):
        return str(value)
    form = form or "General"
    ends = [at for at, char in enumerate(_bare(form) + ";") if char == ";"]
    forms = [form[start + 1 : end] for start, end in zip([-1, *ends], ends, strict=False)]
    if re.search(r"\[[<>=]", form):
        text = None
    elif isinstance(value, int | float):
        at = 1 if value < 0 and len(forms) > 1 else 2 if value == 0 and len(forms) > 2 else 0
        text = _number(Decimal(f"{abs(value):.15g}"), forms[at])
        # Without its colour, a number that is only red would lose its sign.
        if text and value < 0 and not (at and re.search(r"[-−(]", text)):
            text = f"-{text}"
    else:
        text = _moment(value, forms[0])
    if text is None:
        raise Unfit(
            Text(
                "cell {cell} has the format {format}, which cannot be read; type it as text",
                cell=cell,
                format=form[:40],
            )
        )
    return text


def _bare(form: str) -> str:
    """Blanks quoted words and the like, so that a digit or a % in them is not the number's."""
    return _LITERAL.sub(lambda part: " " * len(part[0]), form)


def _words(form: str) -> str:
    return _LITERAL.sub(lambda part: part[1] or part[2] or part[3] or "", form)


def _number(number: Decimal, form: str) -> str | None:
    bare = _bare(form)
    number *= 100 if "%" in bare else 1
    if found := _GENERAL.search(bare):
        text = f"{number:f}"
    elif found := _FRACTION.search(bare):
        text = _fraction(Fraction(number), found[2], is_mixed=bool(found[1]))
    elif found := _DIGITS.search(bare):
        text = _decimal(number, *found.groups(""))
    else:
        return _words(form)
    if re.search(r"[#0?,.]", bare[: found.start()] + bare[found.end() :]):
        return None
    return _words(form[: found.start()]) + text + _words(form[found.end() :])


def _fraction(number: Fraction, under: str, *, is_mixed: bool) -> str:
    if under.isdigit():
        over, parts = int(number * int(under) + Fraction(1, 2)), int(under)
    else:
        over, parts = number.limit_denominator(10 ** len(under) - 1).as_integer_ratio()
    whole, over = divmod(over, parts) if is_mixed else (0, over)
    return " ".join([str(whole)] * bool(whole) + [f"{over}/{parts}"] * bool(over)) or "0"


def _decimal(number: Decimal, units: str, places: str, sign: str, powers: str) -> str:
    power = number.adjusted() // len(units) * len(units) if powers and number else 0
    rounded = _rounded(number.scaleb(-power), len(places))
    if powers and rounded >= 10 ** len(units):
        rounded, power = rounded.scaleb(-len(units)), power + len(units)
    whole, _, part = f"{rounded:{',' * (',' in units)}.{len(places)}f}".partition(".")
    whole = whole.lstrip("0").zfill(units.count("0"))
    part = part.rstrip("0").ljust(places.count("0"), "0")
    exponent = f"E{'-' if power < 0 else sign.strip('-')}{abs(power):0{len(powers)}}"
    return whole + f".{part}" * bool(part) + exponent * bool(powers)


def _rounded(number: Decimal, places: int) -> Decimal:
    return number.scaleb(places).to_integral_value(ROUND_HALF_UP).scaleb(-places)


def _moment(value: date | time | timedelta, form: str) -> str | None:
    """Returns a date or time as text. The month is a word, as 3/4 depends on who opens the file."""
    bare, has_noon = re.subn("am/pm|a/p", lambda noon: " " * len(noon[0]), _bare(form).lower())
    start = _CLOCK_START.search(bare)
    clock = _CLOCK.match(bare, start.start()) if start else None
    day = bare.replace(clock[0], "") if clock else bare
    parts = []
    if re.search("[a-z]", day):
        if not isinstance(value, date) or re.search("[^dmy\\W]", day):
            return None
        weekday = f"{value:%A}" if "dddd" in day else f"{value:%a}" * ("ddd" in day)
        parts += [weekday, str(value.day) * bool(re.search("(?<!d)dd?(?!d)", day))]
        parts += [f"{value:%B}" * ("m" in day), str(value.year) * ("y" in day)]
    if clock:
        words = "" if parts else _words(form[len(bare.rstrip()) :]) * (not has_noon)
        parts.append(_clock(value, clock, bool(has_noon)) + words)
    return " ".join(filter(None, parts)) or None


def _clock(value: date | time | timedelta, form: re.Match[str], has_noon: bool) -> str:
    if isinstance(value, datetime | time):
        value = timedelta(0, value.second, value.microsecond, 0, value.minute, value.hour)
    elapsed = value.total_seconds() if isinstance(value, timedelta) else 0
    places = len(form[4] or "")
    seconds = _rounded(Decimal(str(abs(elapsed))), places)
    fields = []
    for field in filter(None, form.groups()[:3]):
        unit = field.strip("[")[0]
        count = int(seconds) // _SECONDS_IN[unit]
        if "[" not in field:  # In brackets, it counts on past a day or an hour.
            count = count % 60 if unit != "h" else count % 12 or 12 if has_noon else count % 24
        fields.append(f"{count:0{min(field.count(unit), 2)}}")
    part = f"{seconds % 1:.{places}f}"[1:]
    noon = " PM" if int(seconds) // 43200 % 2 else " AM"
    return "-" * (elapsed < 0) + ":".join(fields) + part + noon * has_noon
