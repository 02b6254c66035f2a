"""Writing out the articles that a refinement chose, as training data for any classifier."""

import gzip
import json
from pathlib import Path

from textkin.atlas.refinement import Refinement
from textkin.errors import TextkinError
from textkin.files.atomic import PathLike, replacing
from textkin.wiki.store import Wiki


def export_articles(refinement: Refinement, wiki: Wiki, path: PathLike, abstracts: bool = False) -> int:
    """Write JSON Lines of "label" (the final topic), "text", "title" and "lang". Returns the number of articles."""
    if not str(path).lower().endswith((".jsonl", ".jsonl.gz")):
        raise TextkinError(f"articles are exported as JSON Lines. End the name {path} in .jsonl or .jsonl.gz.")
    rows = [
        {"label": topic.name, "title": title, "lang": language}
        for topic in refinement.topics
        for language, titles in topic.titles.items()
        for title in titles
    ]
    articles = []
    for row in rows:
        if (article := wiki.find_article(row["title"], row["lang"])) is None:
            raise TextkinError(
                f'{wiki.path} has no article "{row["title"]}". Give the wiki that the atlas was refined on.'
            )
        articles.append(article)
    opener = gzip.open if Path(path).suffix.lower() == ".gz" else open
    with replacing(path) as draft, opener(draft, "wt", encoding="utf-8") as file:
        for row, text in zip(rows, wiki.texts(articles, abstracts), strict=True):
            file.write(json.dumps({**row, "text": text}, ensure_ascii=False) + "\n")
    return len(rows)
