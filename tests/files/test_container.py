import json
import random

import numpy as np
import pytest

import textkin
from tests import toy
from textkin import GramBayes, TextClassifier, TextkinError
from textkin.files import container


@pytest.fixture
def saved(tmp_path):
    GramBayes().fit(["a b", "c d"], [0, 1]).save(tmp_path / "model")
    return tmp_path / "model"


def edit_manifest(path, **changes):
    contents = toy.entries(path)
    toy.rewrite(path, contents | {"textkin.json": json.dumps(json.loads(contents["textkin.json"]) | changes)})


def test_a_newer_file_asks_for_an_upgrade(saved):
    edit_manifest(saved, version=container.FORMAT_VERSION + 1)
    with pytest.raises(TextkinError, match=r"newer textkin.*Upgrade"):
        textkin.load(saved)


def test_a_file_cannot_name_code(saved):
    edit_manifest(saved, kind="load")
    with pytest.raises(TextkinError, match="kind of model"):
        textkin.load(saved)


def test_every_truncation_is_refused(saved):
    whole = saved.read_bytes()
    for length in range(0, len(whole), 7):
        saved.write_bytes(whole[:length])
        with pytest.raises(TextkinError, match=r"damaged|not a textkin"):
            textkin.load(saved)


def test_a_failed_save_leaves_the_earlier_file(saved):
    whole = saved.read_bytes()
    with pytest.raises(TextkinError, match="only text and numbers"):
        container.write(saved, "bayes", {"objects": np.array([print])})
    assert [path.read_bytes() for path in saved.parent.iterdir()] == [whole]


def test_an_edited_model_is_refused_or_still_answers(toy_refined, tmp_path):
    texts, labels = toy.task(40, seed=2)
    members = ["linear", "topics", "vocabulary", "grams", "compression"]
    path = tmp_path / "model"
    TextClassifier(toy_refined, members=members, stacker=True, keep_examples=True).fit(texts, labels).save(path)
    contents, chance, refused = toy.entries(path), random.Random(0), 0
    for name, data in contents.items():
        for filler in (b"\x7f", b"\xff", b"\x00"):
            at = chance.randrange(len(data) + 1)
            toy.rewrite(path, contents | {name: (data[:at] + filler * 8 + data[at + 8 :])[: len(data)]})
            try:
                with np.errstate(all="ignore"):
                    assert len(textkin.load(path).predict([*texts[::8], toy.foreign(texts[0])])) == 11
            except TextkinError:
                refused += 1
    assert refused > len(contents) / 2
