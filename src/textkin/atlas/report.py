"""A refinement as one self-contained HTML page."""

from collections.abc import Sequence
from html import escape

from textkin.atlas.refinement import Refinement, Round
from textkin.files.atomic import PathLike, replacing

_WIDTH, _HEIGHT, _LEFT, _EDGE, _BOTTOM = 720, 240, 56, 16, 40
_SAMPLE_TITLES = 5
_STYLE = """
:root { color-scheme: light dark; --kept: #2b7bba; --faint: #8884; }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem; }
table { border-collapse: collapse; width: 100%; font-size: .9rem; }
th, td { text-align: left; vertical-align: top; padding: .25rem .5rem; border-bottom: 1px solid var(--faint); }
svg { width: 100%; max-width: 720px; font-size: 13px; fill: currentColor; }
summary { cursor: pointer; margin: .5rem 0; }
"""


def write_report(refinement: Refinement, path: PathLike) -> None:
    """Plot each round's importances and knee, and list the topics that it kept and the final ones."""
    finals = []
    for topic in refinement.topics:
        titles = [title for language in topic.titles.values() for title in language]
        finals.append((topic.name, len(titles), "; ".join(titles[:_SAMPLE_TITLES])))
    page = f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Atlas refinement</title><style>{_STYLE}</style>
<h1>Atlas refinement</h1>
<p>In each round a random forest ranked the topics by how well they tell {len(refinement.seen):,} labelled texts apart.
The articles of the topics before the knee, and those nearest to each class, formed the next round's topics.</p>
{"".join(_round(number, past) for number, past in enumerate(refinement.rounds, 1))}
<h2>{len(finals)} final topics</h2>
{_table(("Topic", "Articles", "For example"), finals)}
</html>
"""
    with replacing(path) as draft:
        draft.write_text(page, encoding="utf-8")


def _round(number: int, past: Round) -> str:
    rows = [(topic.name, f"{topic.importance:.4f}", topic.articles, "; ".join(topic.samples)) for topic in past.kept]
    return f"""<h2>Round {number}</h2>
<p>Kept {len(past.kept):,} of {len(past.importances):,} topics, and {past.articles_after:,} of {past.articles_before:,}
articles.</p>
{_plot(past.importances, len(past.kept))}
<details><summary>The kept topics</summary>{_table(("Topic", "Importance", "Articles", "For example"), rows)}</details>
"""


def _plot(importances: list[float], kept: int) -> str:
    top, floor, right = max(importances) or 1, _HEIGHT - _BOTTOM, _WIDTH - _EDGE
    step = (right - _LEFT) / len(importances)
    points = " ".join(
        f"{_LEFT + (rank + 0.5) * step:.1f},{floor - (floor - _EDGE) * importance / top:.1f}"
        for rank, importance in enumerate(importances)
    )
    knee = _LEFT + kept * step
    return f"""<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="Importance by rank; knee at {kept}">
<rect x="{_LEFT}" y="{_EDGE}" width="{knee - _LEFT:.1f}" height="{floor - _EDGE}" fill="var(--kept)" opacity=".15"/>
<path d="M{_LEFT} {_EDGE}V{floor}H{right}" fill="none" stroke="currentColor"/>
<path d="M{knee:.1f} {_EDGE}V{floor}" stroke="var(--kept)" stroke-dasharray="4"/>
<polyline points="{points}" fill="none" stroke="var(--kept)" stroke-width="2"/>
<text x="{knee + 6:.1f}" y="{_EDGE + 14}">knee: {kept} topics</text>
<g text-anchor="end"><text x="{_LEFT - 6}" y="{_EDGE + 5}">{top:.3f}</text><text x="{_LEFT - 6}" y="{floor}">0</text>
<text x="{right}" y="{floor + 18}">{len(importances):,}</text></g>
<text x="{_WIDTH / 2}" y="{floor + 24}" text-anchor="middle">topics, from the most important</text>
<text transform="translate(18 {floor / 2}) rotate(-90)" text-anchor="middle">importance</text>
</svg>"""


def _table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    lines = ["".join(f"<th>{name}</th>" for name in header)]
    lines += ["".join(f"<td>{escape(str(cell))}</td>" for cell in row) for row in rows]
    return "<table>" + "".join(f"<tr>{line}</tr>\n" for line in lines) + "</table>"
