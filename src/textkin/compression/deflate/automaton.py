"""A table that finds, with one look-up a byte, the best match that each position of any text has in a fixed head.

It is the suffix automaton of the reversed head, with its fallbacks resolved. Reading a text backwards, its state names
the longest string that starts at the current position and also occurs in the head.
"""

from typing import NamedTuple

import numpy as np

from textkin.compression.deflate.format import LENGTH_SHIFT, MAX_MATCH
from textkin.kernels import Array, kernel


class Automaton(NamedTuple):
    """State 0 stands for no match."""

    columns: Array
    """The column of `moves` for each byte. Bytes that the head lacks share column 0."""
    moves: Array
    """By state and column: `the most that the match can then measure << LENGTH_SHIFT | next state`."""
    sources: Array
    """For each state, the last position in the head where its strings start."""


@kernel
def build_automaton(head: Array) -> Automaton:
    """Index every position of `head` but the first, which zlib never matches."""
    columns = np.zeros(256, np.uint16)
    width = 1
    for byte in head:
        if not columns[byte]:
            columns[byte] = width
            width += 1
    room = 2 * len(head) + 1
    moves = np.zeros((room, width), np.int32)
    sources = np.zeros(room, np.uint16)
    longest = np.zeros(room, np.int32)
    fallback = np.zeros(room, np.int32)
    states = _add_states(head, columns, moves, sources, longest, fallback)
    _resolve_fallbacks(states, moves, sources, longest, fallback)
    return Automaton(columns, moves, sources)


@kernel
def _add_states(head: Array, columns: Array, moves: Array, sources: Array, longest: Array, fallback: Array) -> int:
    fallback[0] = -1
    whole, states = 0, 1
    for position in range(len(head) - 1, 0, -1):
        column = columns[head[position]]
        state, whole = whole, states
        states += 1
        longest[whole], sources[whole] = longest[state] + 1, position
        while state >= 0 and not moves[state, column]:
            moves[state, column] = whole
            state = fallback[state]
        if state < 0:
            continue
        known = moves[state, column]
        if longest[known] == longest[state] + 1:
            fallback[whole] = known
            continue
        # Only the shorter strings of `known` occur here too, so they become a state of their own.
        shorter = states
        states += 1
        longest[shorter], sources[shorter], fallback[shorter] = longest[state] + 1, sources[known], fallback[known]
        for other in range(moves.shape[1]):
            moves[shorter, other] = moves[known, other]
        fallback[known] = fallback[whole] = shorter
        while state >= 0 and moves[state, column] == known:
            moves[state, column] = shorter
            state = fallback[state]
    return states


@kernel
def _resolve_fallbacks(states: int, moves: Array, sources: Array, longest: Array, fallback: Array) -> None:
    """Give each state the moves of its fallback where it has none, fallbacks first."""
    resolved = np.zeros(states, np.uint16)
    waiting = np.zeros(states, np.int32)
    for first in range(states):
        state, count = first, 0
        while state >= 0 and not resolved[state]:
            waiting[count] = state
            count += 1
            state = fallback[state]
        for turn in range(count - 1, -1, -1):
            state = waiting[turn]
            parent = max(fallback[state], 0)
            own, inherited = moves[state], moves[parent]
            reach = min(longest[state] + 1, MAX_MATCH) << LENGTH_SHIFT
            for column in range(len(own)):
                move, otherwise = own[column], inherited[column]
                own[column] = reach | move if move else otherwise
            if longest[parent] >= MAX_MATCH:  # only the first MAX_MATCH bytes count, and they may occur nearer
                sources[state] = sources[parent]
            resolved[state] = True
