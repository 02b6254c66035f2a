"""Accuracy and speed of the compression classifiers, each beside its target.

    python -m benchmarks.compression [SECTION ...]

Speeds are on one core, as ratios to a plain `gzip.compress` loop that runs in turn with them on the same queries.
"""

import gzip
import random
import sys
import time
from functools import partial

import numpy as np

from benchmarks.datasets import Rows, read, skip_without_data
from benchmarks.measuring import best_seconds
from textkin import CompressionClassifier, DictionaryClassifier
from textkin.parallel import spans, thread_count

PUBLISHED_NEAREST = {"r8": 91.3, "r52": 85.2, "ohsumed": 36.5}
EXACT_SPEED_UPS = {"agnews": 10, "searchsnippets": 10, "r8": 5, "ohsumed": 5, "thucnews": None, "20ng": None}
FTCC_AND_BEST = {"r8": (93.7, 96.5), "r52": (84.6, 90.6), "ohsumed": (47.8, 47.8), "20ng": (79.5, 81.4)}
TIMED_QUERIES = 12


def show(what: str, figure: str, target: str = "none", met: bool | None = None) -> None:
    """Print one figure."""
    verdict = "" if met is None else "met" if met else "MISSED"
    print(f"{what:<52} {figure:>10}   target {target:<26} {verdict}".rstrip(), flush=True)


def show_ratio(what: str, ratio: float, target: float | None) -> None:
    """Print a ratio that should reach `target`."""
    show(what, f"{ratio:.2f}x", *((f">= {target}x", ratio >= target) if target else ()))


def sample(rows: Rows, count: int) -> Rows:
    """The same random rows every time."""
    return rows.take(random.Random(0).sample(range(len(rows.texts)), count))


def nearest(train: Rows, search: str = "exact", n_jobs: int | None = None) -> CompressionClassifier:
    """A fitted k=1 model, with its kernels loaded."""
    model = CompressionClassifier(search=search, n_jobs=n_jobs).fit(train.texts, train.labels)
    model.predict(train.texts[:1])
    return model


class PlainLoop:
    """The usual gzip classifier, with the examples' own sizes cached."""

    def __init__(self, examples: list[str]) -> None:
        self.examples = [example.encode() for example in examples]
        self.sizes = np.array([len(gzip.compress(example)) for example in self.examples])

    def nearest(self, queries: list[str]) -> list[int]:
        """The row of each query's nearest example."""
        rows = []
        for query in queries:
            alone, head = len(gzip.compress(query.encode())), query.encode() + b" "
            together = np.array([len(gzip.compress(head + example)) for example in self.examples])
            rows.append(int(((together - np.minimum(alone, self.sizes)) / np.maximum(alone, self.sizes)).argmin()))
        return rows


def accuracy() -> None:
    """Exact k=1 accuracy on whole test sets."""
    for name, published in PUBLISHED_NEAREST.items():
        test = read(name, "test")
        score = 100 * nearest(read(name, "train")).score(test.texts, test.labels)
        show(f"{name}: exact accuracy", f"{score:.2f}", f"{published} +- 0.3", abs(score - published) <= 0.3)


def newsgroups() -> None:
    """The same on 20 Newsgroups. It is the slowest by far, so it goes in random order and reports on the way."""
    model, test, right = nearest(read("20ng", "train")), read("20ng", "test"), 0
    test = sample(test, len(test.texts))
    for span in spans(len(test.texts), 500):
        right += np.sum(model.predict(test.texts[span]) == test.labels[span])
        show(f"20ng: exact accuracy, {span.stop:,} rows", f"{100 * right / span.stop:.2f}", "none (published: 60.7)")


def exact() -> None:
    """The speed of exact search."""
    for name, target in EXACT_SPEED_UPS.items():
        train = read(name, "train")
        queries = sample(read(name, "test"), 2 if name == "20ng" else TIMED_QUERIES).texts
        model, plain = nearest(train, n_jobs=1), PlainLoop(train.texts)
        slow, quick = best_seconds(partial(plain.nearest, queries), partial(model.kneighbors, queries))
        microseconds = 1e6 / len(queries) / len(train.texts)
        show_ratio(
            f"{name}: {quick * microseconds:.2f} us a pair against {slow * microseconds:.1f}", slow / quick, target
        )


def cores() -> None:
    """Exact search on two cores against one."""
    if thread_count(None) < 2:
        print("skipped: two cores against one, as there is only one")
        return
    for name in ("agnews", "r8"):
        train, queries = read(name, "train"), sample(read(name, "test"), 100).texts
        one, two = best_seconds(*(partial(nearest(train, n_jobs=jobs).kneighbors, queries) for jobs in (1, 2)))
        show_ratio(f"{name}: two cores against one", one / two, 1.8)


def fast() -> None:
    """The speed of fast search, and how it grows with the examples."""
    train, test = read("agnews", "train"), read("agnews", "test")
    queries, plain = sample(test, 3 * TIMED_QUERIES).texts, PlainLoop(train.texts)
    model, tenth = nearest(train, "fast", 1), nearest(sample(train, len(train.texts) // 10), "fast", 1)
    slow, quick = best_seconds(partial(plain.nearest, queries), partial(model.kneighbors, queries))
    show_ratio(f"agnews: fast search, {1e6 * quick / len(queries):.0f} us a query", slow / quick, 500)
    many = sample(test, 1000).texts
    whole, part = best_seconds(partial(model.kneighbors, many), partial(tenth.kneighbors, many))
    show("agnews: time with 10 times the examples", f"{whole / part:.2f}x", "<= 4x", whole <= 4 * part)


def agreement() -> None:
    """Fast search against exact search, on the whole test set."""
    train, test = read("agnews", "train"), read("agnews", "test")
    true, quick = (nearest(train, search).predict(test.texts) for search in ("exact", "fast"))
    same = 100 * np.mean(true == quick)
    show("agnews: fast labels equal to exact", f"{same:.2f}%", ">= 95%", same >= 95)
    wanted, score = (100 * np.mean(labels == np.array(test.labels)) for labels in (true, quick))
    show("agnews: fast accuracy", f"{score:.2f}", f"exact's {wanted:.2f} +- 0.5", abs(score - wanted) <= 0.5)


def dictionary() -> None:
    """DictionaryClassifier against FTCC and the best published compression figures."""
    for name, (ftcc, best) in FTCC_AND_BEST.items():
        train, test = read(name, "train"), read(name, "test")
        score = 100 * DictionaryClassifier().fit(train.texts, train.labels).score(test.texts, test.labels)
        show(f"{name}: dictionary accuracy", f"{score:.2f}", f"> {ftcc} (best known: {best})", score > ftcc)


SECTIONS = {run.__name__: run for run in (exact, cores, fast, dictionary, accuracy, agreement, newsgroups)}

if __name__ == "__main__":
    skip_without_data()
    if unknown := set(sys.argv[1:]) - set(SECTIONS):
        sys.exit(f"error: there is no section {min(unknown)}. Choose from {', '.join(SECTIONS)}.")
    for section in sys.argv[1:] or SECTIONS:
        began = time.perf_counter()
        SECTIONS[section]()
        print(f"({section} took {time.perf_counter() - began:.0f} s)\n", flush=True)
