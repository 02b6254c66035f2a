"""The size that classic zlib at level 9 gives a pair of texts, found without writing any output.

`matches` and `automaton` do the work that belongs to one text. `parse` joins it into the symbol counts of a pair,
`huffman` turns counts into the exact size and `bounds` into a cheaper lower bound. `sizes` runs them.
"""
