"""Refining an atlas for one task: from labelled texts to further layers of topics, and extra vocabulary."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from textkin.atlas.learning import learn_topics
from textkin.atlas.lexicon import FAMILIAR_SHARE
from textkin.atlas.naming import distinct
from textkin.atlas.refinement import FinalTopic, Refinement
from textkin.atlas.selection import Selection, select_articles
from textkin.atlas.source import Source
from textkin.atlas.space import Topics, TopicSpace
from textkin.errors import TextkinError
from textkin.estimator.corpus import Groups, tokenise_all
from textkin.estimator.inputs import as_labels, as_texts, class_names, encode_labels
from textkin.grams.weights import GramWeights
from textkin.kernels import Hashes, Ints
from textkin.text.ragged import offsets_of, spread
from textkin.text.tokens import join, tokenise

FINE_TOPICS = 1200
FINAL_TOPICS = 50
LAYER_SHARES = (0.5, 0.45, 0.05)
"""Of the atlas's own topics, the fine ones and the final ones."""

MAX_SEEN_ROWS = 2000
_ARTICLES_PER_FINAL_TOPIC = 5
_VOCABULARY_GRAMS = 100_000
_LANGUAGE_SAMPLE = 200


@dataclass(frozen=True)
class Refiner:
    """The outcome of the rounds, from which the topics can be finished in several ways."""

    base: Topics
    source: Source
    selection: Selection
    seen: Hashes
    seed: int

    @classmethod
    def run(cls, base: Topics, source: Source, X: Any, y: Any, seed: int) -> Self:
        """Select articles by half of each class's texts. The rest can weigh and score the result honestly."""
        texts = as_texts(X)
        classes, labels = encode_labels(as_labels(y, len(texts)))
        tokens, lexicon = tokenise_all(texts, source.n_jobs), base.space.lexicon
        sample = source.openings(spread(source.articles, _LANGUAGE_SAMPLE), abstracts=True)
        if np.median(lexicon.read(sample, language=0).known) < FAMILIAR_SHARE:
            raise TextkinError(
                f"the atlas does not know the language of {source.wiki.path}. Build one from that wiki with "
                "`textkin atlas build`, and give it with --atlas."
            )
        groups = Groups.of(tokens, labels, seed)
        sizes = np.bincount(groups.labels)
        quotas = np.clip(sizes // 2, 1, max(1, MAX_SEEN_ROWS // len(classes)))
        seen = np.arange(len(groups.labels)) - offsets_of(sizes)[groups.labels] < quotas[groups.labels]
        names = class_names(classes)
        tokens = join([tokens.take(groups.first_rows[seen]), tokenise(names)])
        labels = np.concatenate([groups.labels[seen], np.arange(len(names))])
        selection = select_articles(base, source, tokens, labels, seed)
        return cls(base, source, selection, np.sort(groups.fingerprints[seen]), seed)

    def finish(self, abstracts: bool, model: str) -> tuple[Topics, Refinement]:
        """Learn fine and final topics from the selected articles, and put them beside the atlas's own."""
        source, articles = self.source, self.selection.articles
        counts = FINE_TOPICS, min(FINAL_TOPICS, math.ceil(len(articles) / _ARTICLES_PER_FINAL_TOPIC))
        fine_groups, groups = (self.selection.groups(count, self.seed, source.n_jobs) for count in counts)
        fine = learn_topics(source, articles, fine_groups, self.base.space.lexicon, abstracts, model)
        final = learn_topics(source, articles, groups, fine.space.lexicon, abstracts, model)
        parts = (self.base, fine, final)
        layers = [replace(part.space.layers[0], share=share) for part, share in zip(parts, LAYER_SHARES, strict=True)]
        names = distinct(name for part in parts for name in part.names)
        topics = Topics(TopicSpace(final.space.lexicon, layers), names, [row for part in parts for row in part.words])

        versions = self._versions(groups)
        everything, labels = (np.concatenate(column) for column in zip(*versions.values(), strict=True))
        vocabulary = GramWeights.learn(
            source.openings(everything, abstracts),
            labels,
            len(final.names),
            max_grams=_VOCABULARY_GRAMS,
            n_jobs=source.n_jobs,
        )
        finals = [FinalTopic(name, {}) for name in names[-len(final.names) :]]
        for language, (ids, its_groups) in versions.items():
            for title, group in zip(source.wiki.titles(ids.tolist()), its_groups.tolist(), strict=True):
                finals[group].titles.setdefault(language, []).append(title)
        return topics, Refinement(self.seen, self.selection.rounds, finals, vocabulary)

    def _versions(self, groups: Ints) -> dict[str, tuple[Ints, Ints]]:
        """For each language, the selected articles' versions in it and their topics."""
        articles = self.selection.articles
        versions = {self.source.language: (articles, groups)}
        for language, pairs in self.source.pairs.items():
            linked = pairs[np.isin(pairs[:, 1], articles)]
            versions[language] = linked[:, 0], groups[np.searchsorted(articles, linked[:, 1])]
        return versions
