"""What each Unicode character is to the tokeniser."""

import unicodedata

import numpy as np

from textkin.kernels import Array

UNSEEN, SPACE, IGNORED, LETTER, DIGIT, MARK, UNSPACED, SYMBOL = range(8)
KIND_SHIFT = 24
CODE_MASK = (1 << KIND_SHIFT) - 1

# Scripts written without spaces. Each of their characters is a token, and grams put the words back together.
_UNSPACED_RANGES = (
    (0x0E00, 0x109F),  # Thai, Lao, Tibetan, Myanmar
    (0x1780, 0x17FF),  # Khmer
    (0x1950, 0x19DF),  # Tai Le, New Tai Lue
    (0x1A20, 0x1AAF),  # Tai Tham
    (0x3005, 0x312F),  # kana, Bopomofo
    (0x31A0, 0x31FF),
    (0x3400, 0xA4CF),  # Han, Yi
    (0xF900, 0xFAFF),
    (0x20000, 0x3FFFF),
)
_ZERO_WIDTH_SPACE = 0x200B
_VARIATION_SELECTORS = range(0xFE00, 0xFE10)

# Each entry is a kind and a case-folded code point. Describing all of Unicode takes a second, so entries are filled
# as texts need them. Threads that race write the same values.
_table = np.zeros(0x110000, np.uint32)


def describe(codes: Array) -> Array:
    """Return the table of characters, with an entry for each of `codes` and for all of ASCII."""
    wide = codes[codes > 127]
    for code in np.unique(wide[_table[wide] == UNSEEN]).tolist() if len(wide) else ():
        _table[code] = _entry(code)
    return _table


def _entry(code: int) -> int:
    folded = chr(code).casefold()
    if len(folded) > 1:
        folded = chr(code).lower()[0]
    return _kind(code) << KIND_SHIFT | ord(folded)


def _kind(code: int) -> int:
    category = unicodedata.category(chr(code))
    if category[0] == "Z" or category in ("Cc", "Cs") or code == _ZERO_WIDTH_SPACE:
        return SPACE
    if category == "Cf" or code in _VARIATION_SELECTORS:
        return IGNORED
    if category[0] == "M":
        return MARK
    if category[0] == "N":
        return DIGIT
    # Unassigned characters count by their block, so that a newer Python's Unicode reads them the same way.
    if (category[0] == "L" or category == "Cn") and any(low <= code <= high for low, high in _UNSPACED_RANGES):
        return UNSPACED
    return LETTER if category[0] == "L" else SYMBOL


_table[:128] = [_entry(code) for code in range(128)]
