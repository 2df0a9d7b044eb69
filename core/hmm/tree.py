"""Distinct sequences as prefix trees, so that a shared beginning is computed once."""

from typing import NamedTuple

import numpy as np

from core.hmm.cache import cached_njit

BLOCK_NODES = 1024  # small enough that a block's forward and backward values stay in cache
BLOCK_SEQUENCES = 8  # long sequences still go several at a time, so that the processor can overlap them
MOST_BLOCK_NODES = 65_536


class Tree(NamedTuple):
    """Blocks of neighbouring sequences, each a tree whose nodes are numbered level by level from 1; 0 is the root.

    A sequence's last symbol is its tip, not a node, because it needs no transition.
    """

    nodes: np.ndarray  # (parent, symbol)
    tips: np.ndarray  # (parent, symbol, sequence)
    blocks: np.ndarray  # (first node, first tip), and a closing row
    largest: int  # the most nodes in a block


@cached_njit(nogil=True)
def grow(symbols: np.ndarray, offsets: np.ndarray, chosen: np.ndarray) -> Tree:
    """The tree of the `chosen` sequences. They share most when they come in dictionary order."""
    length = longest = 0
    for sequence in chosen:
        length += offsets[sequence + 1] - offsets[sequence]
        longest = max(longest, offsets[sequence + 1] - offsets[sequence])
    nodes = np.empty((length, 2), np.uint32)
    tips = np.empty((len(chosen), 3), np.uint32)
    blocks = np.empty((len(chosen) + 1, 2), np.int64)
    shared = np.empty(len(chosen), np.int64)
    level = np.empty(longest + 1, np.int64)
    path = np.empty(longest + 1, np.int64)
    path[0] = block = first_node = first = largest = 0

    while first < len(chosen):
        # Decide where the block ends, and count its nodes at each depth.
        last, count, deepest, before, depth_before = first, 0, 0, 0, 0
        while last < len(chosen) and count < (MOST_BLOCK_NODES if last - first < BLOCK_SEQUENCES else BLOCK_NODES):
            start = offsets[chosen[last]]
            depth = offsets[chosen[last] + 1] - start - 1
            common = 0
            while common < min(depth, depth_before) and symbols[start + common] == symbols[before + common]:
                common += 1
            for d in range(common, depth):
                level[d] = level[d] + 1 if d < deepest else 1
            shared[last] = common
            last, count, deepest = last + 1, count + depth - common, max(deepest, depth)
            before, depth_before = start, depth

        number = 1
        for d in range(deepest):
            level[d], number = number, number + level[d]
        for tip in range(first, last):
            start = offsets[chosen[tip]]
            depth = offsets[chosen[tip] + 1] - start - 1
            for d in range(shared[tip], depth):
                path[d + 1] = level[d]
                level[d] += 1
                node = first_node + path[d + 1] - 1
                nodes[node, 0], nodes[node, 1] = path[d], symbols[start + d]
            tips[tip, 0], tips[tip, 1], tips[tip, 2] = path[depth], symbols[start + depth], chosen[tip]

        blocks[block, 0], blocks[block, 1] = first_node, first
        block, first_node, first, largest = block + 1, first_node + count, last, max(largest, count)
    blocks[block, 0], blocks[block, 1] = first_node, first
    return Tree(nodes, tips, blocks[: block + 1], largest)
