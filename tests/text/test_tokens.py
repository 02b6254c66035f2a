import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from textkin.text.tokens import join, tokenise


def spelled(tokens):
    words = tokens.words.spellings()
    return [[words[word] for word in text] for text in np.split(tokens.ids, tokens.offsets[1:-1])]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don't STOP_me", "don ' t stop _ me"),
        ("Привет, Мир", "привет , мир"),
        ("东京タワーへmp3", "东 京 タ ワ ー へ mp3"),
        ("ที่นี่ดี", "ที่ นี่ ดี"),
        ("हिन्दी भाषा", "हिन्दी भाषा"),
        ("한국어 문장", "한국어 문장"),
        ("cafe\u0301 CAFÉ", "café café"),
        ("Ｆｕｌｌ\u00a0width ﬁne", "full width fine"),
        ("soft\u00adhyphen\ufeff", "softhyphen"),
        ("ok😀❤️", "ok 😀 ❤"),
        ("half\ud800pair\x00end", "half pair end"),
        (" \n\t", ""),
    ],
)
def test_scripts(text, expected):
    assert spelled(tokenise([text])) == [expected.split()]


def test_characters_as_tokens():
    assert spelled(tokenise(["  Ab \n c "], by_character=True)) == [["a", "b", " ", "c"]]


def test_census():
    assert tokenise(["AB c1 !?"]).census.tolist() == [[6, 1, 2, 2]]


def test_hashes_never_change():
    """Saved models hold them. These are 64-bit FNV-1a, whose published value for "a" is below."""
    assert tokenise(["A"]).words.hashes.tolist() == [0xAF63DC4C8601EC8C]


@given(st.lists(st.text(st.characters(min_codepoint=32, max_codepoint=126)), min_size=1))
def test_ascii_equals_a_regular_expression(texts):
    assert spelled(tokenise(texts)) == [re.findall(r"[a-z0-9]+|\S", text.lower()) for text in texts]


@given(st.lists(st.text(), min_size=1), st.booleans())
def test_batching_changes_nothing(texts, by_character):
    whole = tokenise(texts, by_character)
    joined = join(tokenise([text], by_character) for text in texts)
    assert spelled(joined) == spelled(whole)
    assert joined.words.hashes.tolist() == whole.words.hashes.tolist()
    assert spelled(whole.take(np.arange(len(texts))[::-1])) == spelled(whole)[::-1]


def test_fingerprints_ignore_only_case_spacing_and_order():
    prints = tokenise(["a b", "B  A", "a c", "b b", "a a c", ""]).fingerprints().tolist()
    assert prints[0] == prints[1]
    assert len(set(prints)) == 5
