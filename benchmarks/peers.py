"""The tools that textkin is measured against, set up as the datasets' protocol says."""

import random
import re
import tempfile
from pathlib import Path
from typing import Any, Self

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import Pipeline, make_pipeline, make_union
from sklearn.svm import LinearSVC

_FASTTEXT_WORD = re.compile(r"[\u4e00-\u9fff]|[^\W\u4e00-\u9fff]+")


def tfidf_svm() -> Pipeline:
    """Sublinear TF-IDF of word 1-2-grams and character 2-5-grams, then a linear SVM."""
    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)
    characters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)
    return make_pipeline(make_union(words, characters), LinearSVC(C=0.5, dual=True, tol=1e-2, random_state=0))


class FastText:
    """fastText on lower-cased words, with Chinese split by character."""

    def __init__(self, word_grams: int) -> None:
        self.word_grams = word_grams

    def fit(self, texts: list[str], labels: list[str]) -> Self:
        """Train on one thread, which is the only way that it repeats."""
        import fasttext

        self.classes = sorted(set(labels))
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "train.txt")
            rows = list(zip(labels, self._words(texts), strict=True))
            random.Random(0).shuffle(rows)  # it learns in file order, and many datasets are sorted by class
            path.write_text(
                "".join(f"__label__{self.classes.index(label)} {words}\n" for label, words in rows), "utf-8"
            )
            self.model: Any = fasttext.train_supervised(
                str(path),
                dim=32,
                lr=0.8,
                epoch=200 if len(texts) <= 2000 else 50,
                wordNgrams=self.word_grams,
                bucket=500_000 if self.word_grams > 1 else 0,
                thread=1,
                verbose=0,
            )
        return self

    def predict(self, texts: list[str]) -> list[str]:
        """The best label for each text."""
        return [
            self.classes[int(best[0].removeprefix("__label__"))] for best in self.model.predict(self._words(texts))[0]
        ]

    @staticmethod
    def _words(texts: list[str]) -> list[str]:
        return [" ".join(_FASTTEXT_WORD.findall(text.lower())) for text in texts]
