"""textkin atlas."""

from pathlib import Path
from typing import Annotated, Any

from cyclopts import App, Parameter

from textkin.cli.options import AsJson, Jobs
from textkin.cli.show import print_json, print_table, say

app = App(name="atlas", help="Learn topics from a wiki, and look at them.")

_TOPICS_SHOWN = 20
_WORDS_SHOWN = 6


@app.command
def build(
    wiki: Path,
    /,
    *,
    output: Annotated[Path, Parameter(alias="-o")],
    topics: int | None = None,
    p: float = 1.0,
    q: float = 1.0,
    abstracts: bool = False,
    credit: str = "",
    seed: int = 0,
    jobs: Jobs = None,
) -> None:
    """Learn an atlas from a wiki's category graph and texts. Only --jobs 1 gives the same atlas on every run.

    Example: textkin atlas build wiki/ -o my.atlas

    Parameters
    ----------
    wiki
        A folder that wiki import wrote.
    output
        The atlas file to write.
    topics
        How many topics. By default up to 1,000, by the wiki's size.
    p
        node2vec's return parameter: above 1, walks seldom step back.
    q
        node2vec's in-out parameter: below 1, walks range further.
    abstracts
        Learn words from abstracts, not from full texts.
    credit
        A line on the source and its licence, kept in the atlas and in models trained with it.
    seed
        The seed of the walks and the clustering.
    """
    from textkin.atlas.atlas import Atlas
    from textkin.files.atomic import check_destination

    check_destination(output, *wiki.glob("*.sqlite"))
    atlas = Atlas.build(wiki, topics=topics, p=p, q=q, abstracts=abstracts, credit=credit, random_state=seed, n_jobs=jobs)
    atlas.save(output)
    say(f"Saved {output}: {atlas!r}, {output.stat().st_size / 1e6:.1f} MB.")


@app.command
def show(
    atlas: str = "default", /, *, text: str | None = None, limit: int = _TOPICS_SHOWN, as_json: AsJson = False
) -> None:
    """List an atlas's largest topics, or those of a text.

    Example: textkin atlas show --text "The striker scored twice"

    Parameters
    ----------
    atlas
        An atlas file. The built-in atlas by default.
    text
        Rank the topics by their score for this text.
    limit
        How many topics to list, or 0 for all.
    """
    from textkin.atlas.atlas import Atlas

    opened = Atlas.open(atlas)
    names, words = opened.topic_names, opened.topic_words
    topics: list[dict[str, Any]] = [{"topic": topic, "name": name, "words": words[topic]} for topic, name in enumerate(names)]
    if text is not None:
        scores = opened.transform([text])[0].astype(float)
        ranked = (-scores).argsort(kind="stable").tolist()
        topics = [topics[topic] | {"score": scores[topic].round(3)} for topic in ranked if scores[topic] > 0]
    topics = topics[: limit if limit > 0 else None]
    if as_json:
        print_json({"size": len(names), "credit": opened.credit, "topics": topics})
        return
    say(f"{opened!r} {opened.credit}".strip())
    say()
    columns = ["topic", *(["score"] if text is not None else []), "name"]
    rows = [[*(topic[column] for column in columns), ", ".join(words[topic["topic"]][:_WORDS_SHOWN])] for topic in topics]
    print_table([*columns, "words"], rows)
