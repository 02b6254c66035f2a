"""Files saved by released versions, from the made-up wiki and task in tests/toy.py. They are never written again."""

import json
from pathlib import Path

import numpy as np
import pytest

import textkin
from textkin.files.container import FORMAT_VERSION


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def stored(request):
    folder = Path(__file__).parent / str(request.param)
    return folder, json.loads((folder / "expected.json").read_text(encoding="utf-8"))


def test_models_and_atlases_give_the_answers_that_they_gave(stored):
    folder, expected = stored
    for name, answers in expected["answers"].items():
        loaded = textkin.load(folder / name)
        answer = loaded.transform if isinstance(loaded, textkin.Atlas) else loaded.predict_proba
        assert np.allclose(answer(expected["texts"]), answers, atol=1e-4), name


def test_a_wiki_opens_whole(stored):
    folder, expected = stored
    wiki = textkin.Wiki(folder / "wiki")
    assert wiki.sizes() == expected["wiki"]
    assert textkin.Atlas.build(wiki, topics=4).languages == ["en", "xx"]
