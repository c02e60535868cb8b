"""A bar chart as SVG. It paints its own ground, so it reads on a light page or a dark one."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

_WIDTH, _MARGIN, _TOP, _ROW = 720, 24, 80, 46
_BARS_FROM, _LONGEST = 190, 440
_STYLE = """
text { font: 15px system-ui, sans-serif; fill: #1f2328 }
.strong { font-weight: 650 } .title { font-size: 19px } .quiet { font-size: 13px; fill: #59636e }
.ground { fill: #fff; stroke: #d1d9e0 } .ours { fill: #17795a } .theirs { fill: #8c959f }
@media (prefers-color-scheme: dark) {
  text { fill: #f0f6fc } .quiet { fill: #a5aeb8 }
  .ground { fill: #151b23; stroke: #3d444d } .ours { fill: #4cc79b } .theirs { fill: #6e7781 }
}
"""


class Bar(NamedTuple):
    label: str
    detail: str
    value: float
    is_ours: bool


def _text(x: float, y: float, classes: str, words: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" class="{classes}">{escape(words)}</text>'


def bar_chart(title: str, subtitle: str, bars: Sequence[Bar]) -> str:
    bars = sorted(bars, key=lambda bar: -bar.value)
    height = _TOP + _ROW * len(bars) + 12
    in_words = "; ".join(f"{bar.label}, {bar.detail}: {bar.value:,.0f}" for bar in bars)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}"'
        f' viewBox="0 0 {_WIDTH} {height}" role="img">',
        f"<title>{escape(title)}</title><desc>{escape(in_words)}</desc><style>{_STYLE}</style>",
        f'<rect class="ground" x=".5" y=".5" width="{_WIDTH - 1}" height="{height - 1}" rx="10"/>',
        _text(_MARGIN, 38, "strong title", title),
        _text(_MARGIN, 58, "quiet", subtitle),
    ]
    for place, bar in enumerate(bars):
        top, length = _TOP + _ROW * place, max(_LONGEST * bar.value / bars[0].value, 1)
        weight, paint = ("strong", "ours") if bar.is_ours else ("plain", "theirs")
        parts += [
            _text(_MARGIN, top + 14, weight, bar.label),
            _text(_MARGIN, top + 30, "quiet", bar.detail),
            f'<rect class="{paint}" x="{_BARS_FROM}" y="{top + 3}" width="{length:.1f}"'
            ' height="28" rx="3"/>',
            _text(_BARS_FROM + length + 8, top + 22, weight, f"{bar.value:,.0f}"),
        ]
    return "\n".join([*parts, "</svg>", ""])
