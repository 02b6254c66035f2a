"""The public datasets, read in place, and the protocol for drawing a few examples from them."""

import gzip
import json
import random
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

SHARED = Path(__file__).resolve().parents[2] / "shared"


@dataclass
class Rows:
    """Texts with their labels."""

    texts: list[str]
    labels: list[str]

    def take(self, numbers: list[int]) -> "Rows":
        """The rows with these numbers."""
        return Rows([self.texts[number] for number in numbers], [self.labels[number] for number in numbers])


def skip_without_data() -> None:
    """End a benchmark visibly where the data is absent."""
    if not SHARED.is_dir():
        print("skipped: the folder of real data, ../shared, is absent")
        sys.exit(0)


def read(name: str, split: str) -> Rows:
    """One split, "train" or "test", of a single-label dataset."""
    with gzip.open(SHARED / "datasets" / name / f"{split}.jsonl.gz", "rt", encoding="utf-8") as lines:
        records = [json.loads(line) for line in lines]
    return Rows([record["text"] for record in records], [record["label"] for record in records])


def draw(labels: list[str], per_class: int, seed: int) -> list[int]:
    """Row numbers of `per_class` examples of each label, or all of a label's if it has fewer."""
    rows_of = defaultdict(list)
    for number, label in enumerate(labels):
        rows_of[label].append(number)
    chance = random.Random(seed)
    return [
        row for label in sorted(rows_of) for row in chance.sample(rows_of[label], min(per_class, len(rows_of[label])))
    ]
