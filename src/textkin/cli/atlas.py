"""textkin atlas."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import App, Parameter

from textkin.cli.options import DETECTED, AsJson, Jobs, Output, Reading, Source
from textkin.cli.show import print_json, print_table, say
from textkin.errors import TextkinError

if TYPE_CHECKING:
    from textkin.atlas.atlas import Atlas

app = App(name="atlas", help="Learn topics from a wiki, refine them for a task, and look at them.")

_TOPICS_SHOWN = 20
_WORDS_SHOWN = 6

TopicModel = Annotated[Literal["bayes", "fasttext"], Parameter(help="How the words of each topic are learned.")]


@app.command
def build(
    wiki: Path,
    /,
    *,
    output: Output,
    topics: int | None = None,
    p: float = 1.0,
    q: float = 1.0,
    abstracts: bool = False,
    topic_model: TopicModel = "bayes",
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

    check_destination(output, wiki)
    atlas = Atlas.build(
        wiki,
        topics=topics,
        p=p,
        q=q,
        abstracts=abstracts,
        topic_model=topic_model,
        credit=credit,
        random_state=seed,
        n_jobs=jobs,
    )
    _save(atlas, output)


@app.command
def refine(
    data: Source,
    /,
    *,
    wiki: Path,
    output: Output,
    atlas: str = "default",
    report: Path | None = None,
    abstracts: bool = False,
    topic_model: TopicModel = "bayes",
    seed: int = 0,
    reading: Reading = DETECTED,
    jobs: Jobs = None,
) -> None:
    """Add to an atlas the parts of a wiki that help to tell your labelled texts apart.

    Example: textkin atlas refine tickets.csv --wiki wiki/ -o tickets.atlas --report rounds.html

    Parameters
    ----------
    data
        Labelled training texts.
    wiki
        A folder that wiki import wrote.
    output
        The atlas file to write.
    atlas
        The atlas to start from.
    report
        An HTML page to write, with each round's importances and kept topics.
    abstracts
        Learn the final topics from abstracts, not from full texts.
    seed
        The seed of the forests, the walks and the clustering.
    """
    from textkin.atlas.atlas import Atlas
    from textkin.atlas.report import write_report
    from textkin.files.atomic import check_destination

    inputs = [data, Path(atlas), wiki]
    check_destination(output, *inputs)
    if report:
        check_destination(report, output, *inputs)
    start = Atlas.open(atlas)
    _, texts, labels = reading.labelled(data)
    refined = start.refine(
        wiki, texts, labels, abstracts=abstracts, topic_model=topic_model, random_state=seed, n_jobs=jobs
    )
    refinement = refined.refinement
    assert refinement is not None
    rows = [
        (number, f"{len(past.kept):,} of {len(past.importances):,}", f"{past.articles_after:,}")
        for number, past in enumerate(refinement.rounds, 1)
    ]
    print_table(["round", "topics kept", "articles"], rows)
    _save(refined, output)
    if report:
        write_report(refinement, report)
        say(f"Saved {report}.")


@app.command
def export(atlas: Path, /, *, wiki: Path, output: Output, abstracts: bool = False) -> None:
    """Write the articles that a refinement chose, labelled by topic, for use in any classifier.

    Example: textkin atlas export tickets.atlas --wiki wiki/ -o articles.jsonl

    Parameters
    ----------
    atlas
        A file that atlas refine wrote.
    wiki
        The wiki that it was refined on.
    output
        The JSON Lines file to write.
    abstracts
        Write abstracts, not full texts.
    """
    from textkin.atlas.atlas import Atlas
    from textkin.atlas.exporting import export_articles
    from textkin.files.atomic import check_destination
    from textkin.wiki.store import Wiki

    check_destination(output, atlas)
    refinement = Atlas.open(atlas).refinement
    if refinement is None:
        raise TextkinError(f"{atlas} is not refined, so it has chosen no articles. Run `textkin atlas refine` first.")
    articles = export_articles(refinement, Wiki(wiki), output, abstracts)
    say(f"Saved {output}: {articles:,} articles in {len(refinement.topics)} topics.")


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
    topics: list[dict[str, Any]] = [
        {"topic": topic, "name": name, "words": words[topic]} for topic, name in enumerate(names)
    ]
    if text is not None:
        scores = opened.transform([text])[0].astype(float)
        ranked = (-scores).argsort(kind="stable").tolist()
        topics = [topics[topic] | {"score": scores[topic].round(3)} for topic in ranked if scores[topic] > 0]
    topics = topics[: limit if limit > 0 else None]
    if as_json:
        print_json({"size": len(names), "languages": opened.languages, "credit": opened.credit, "topics": topics})
        return
    say(f"{opened!r} {opened.credit}".strip())
    say()
    columns = ["topic", *(["score"] if text is not None else []), "name"]
    rows = [
        [*(topic[column] for column in columns), ", ".join(words[topic["topic"]][:_WORDS_SHOWN])] for topic in topics
    ]
    print_table([*columns, "words"], rows)


def _save(atlas: "Atlas", output: Path) -> None:
    atlas.save(output)
    say(f"Saved {output}: {atlas!r}, {output.stat().st_size / 1e6:.1f} MB.")
