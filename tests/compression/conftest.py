import random

import pytest


@pytest.fixture(scope="session")
def invent():
    """`invent(count, words, seed)` gives texts and labels of three classes, each with some words of its own."""
    chance = random.Random(0)
    vocabulary = ["".join(chance.choices("etaoinshrdlucmfw", k=chance.randint(2, 9))) for _ in range(450)]

    def rows(count, words=25, seed=0):
        chance = random.Random(seed)
        codes = [row % 3 for row in range(count)]
        pools = [vocabulary[:30] + vocabulary[30 + code :: 3] for code in codes]
        texts = [" ".join(chance.choices(pool, k=chance.randint(words // 2, words))) for pool in pools]
        return texts, ["abc"[code] for code in codes]

    return rows
