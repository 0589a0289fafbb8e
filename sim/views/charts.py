"""A population's verdicts and opinions by round, as bars in plain HTML."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from html import escape
from itertools import chain, cycle
from math import ceil

from ...protocols.explain.text import printable
from ..logs.phrases import verdict_label
from ..logs.proceedings import Proceedings
from ..logs.records import Encounter
from ..populations.opinions import Opinions

_BARS, _DIALOGUES, _NARROW = 20, 20_000, 0.07
# White text is legible on each, and the first few differ under colour blindness.
_COLOURS = (
    *("#1f63b5", "#b85300", "#5f6672", "#7a3fae", "#00735f"),
    *("#a82a6c", "#6b6400", "#25306b", "#7d1717", "#2f5d16"),
)
_FILL = "overflow:hidden;white-space:nowrap;text-align:center;color:#fff;background:"


def verdict_chart(run: Proceedings) -> str:
    """A bar of verdicts for each round. Empty if there are no rounds, or too many dialogues."""
    if not (crowd := run.header.population) or not 0 < len(run.dialogues) <= _DIALOGUES:
        return ""
    span, bars = ceil(crowd.rounds / _BARS), dict[str, Counter[str]]()
    for name, part in run.dialogues.items():
        first = (Encounter.round_of(name) - 1) // span * span + 1
        last = min(first + span - 1, crowd.rounds)
        rounds = f"{first}-{last}" if last > first else first
        bars.setdefault(f"round {rounds}", Counter())[verdict_label(part.outcome)] += 1
    key = colours(chain.from_iterable(bars.values()), run.header.topic)
    return _chart("Dialogues by their verdict", bars, key)


def opinion_chart(opinions: Opinions, topic: str) -> str:
    step = ceil(opinions.rounds / _BARS) or 1
    rounds = sorted({*range(0, opinions.rounds, step), opinions.rounds})
    bars = {f"round {n}" if n else "start": Counter(opinions.positions(n).values()) for n in rounds}
    return _chart("Agents by what they conclude (private)", bars, colours(opinions.held(), topic))


def colours(labels: Iterable[str], topic: str) -> dict[str, str]:
    """A colour for each label. In every chart the first is for the topic, and the next against."""
    ordered = sorted(
        set(labels), key=lambda k: (not f" {k}".endswith(f" {topic}"), topic not in k, k)
    )
    return dict(zip(ordered, cycle(_COLOURS)))


def _chart(title: str, bars: Mapping[str, Counter[str]], key: Mapping[str, str]) -> str:
    def bar(name: str, counts: Counter[str]) -> Iterator[str]:
        yield _box(f"flex:0 0 {0.6 * max(map(len, bars)) + 1:.0f}em", name)
        for label in filter(counts.__contains__, key):
            # Part of a number would be misread, so a narrow bar has its count only as a tip.
            size = ";font-size:0" * (counts[label] < _NARROW * counts.total())
            yield _box(f"flex:{counts[label]} 0 0;{_FILL}{key[label]}{size}", f"{counts[label]:,}")

    legend = (_box(f"padding:0 .6em;{_FILL}{key[label]}", label) for label in key)
    rows = "".join(_row("gap:1px;margin:2px 0", bar(*named)) for named in bars.items())
    html = f"<p><b>{title}</b></p>{_row('flex-wrap:wrap;gap:.4em;margin:.5em 0', legend)}{rows}"
    return f'<div class="chart" style="max-width:44em">{html}</div>'


def _row(style: str, boxes: Iterable[str]) -> str:
    return f'<div style="display:flex;font-size:.85em;{style}">{"".join(boxes)}</div>'


def _box(style: str, text: str) -> str:
    text = escape(printable(text))
    return f'<span title="{text}" style="{style}">{text}</span>'
