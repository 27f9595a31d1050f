"""Random numbers on the CPU, drawn so that a seed gives the numbers that it gives in PyTorch.

Both libraries use the Mersenne Twister. NumPy supplies its raw 32-bit words; the recipes that turn
words into floats, normals and integers are the ones that PyTorch's output shows.
"""

from __future__ import annotations

import struct

import numpy as np

WORDS = 624
# The layout of PyTorch's state: seed, words left, seeded, next word, the words, then the spare normal.
STATE = struct.Struct(f"<QiiQ{WORDS}Q3di4xf?3x")
BLOCK = 16


class MersenneSource:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self._twister = np.random.MT19937(0)
        self._twister.state = np.random.RandomState(seed & 0xFFFFFFFF).get_state(legacy=False)  # type: ignore[assignment]
        self._spare_normal: float | None = None

    def _words(self, count: int) -> np.ndarray:
        return self._twister.random_raw(count)

    def _double_words(self, count: int) -> np.ndarray:
        words = self._words(2 * count)
        return words[0::2] << 32 | words[1::2]

    def uniform(self, count: int, bits: int) -> np.ndarray:
        """Floats in [0, 1) that have this many random bits."""
        if bits > 24:
            return (self._double_words(count) & (2**bits - 1)) * 2.0**-bits
        return (self._words(count) & (2**bits - 1)).astype(np.float32) * np.float32(2.0**-bits)

    def normal(self, count: int, bits: int, one_by_one: bool = False) -> np.ndarray:
        if one_by_one or count < BLOCK:
            return self._normals_in_pairs(count)
        whole, wide_bits = count - count % BLOCK, max(bits, 24)
        # Narrow floats are drawn as float32, a whole block at a time.
        draws = self.uniform(count, bits) if bits >= 24 else np.resize(self.uniform(whole, 24), count)
        draws[:whole] = _box_muller_blocks(draws[:whole])
        if whole < count:
            draws[-BLOCK:] = _box_muller_blocks(self.uniform(BLOCK, wide_bits))
        return draws

    def _normals_in_pairs(self, count: int) -> np.ndarray:
        """Two uniforms make two normals. One that is left over waits for the next call."""
        spare = [] if self._spare_normal is None else [self._spare_normal]
        draws = self.uniform(2 * ((count - len(spare) + 1) // 2), 53)
        angle = 2 * np.pi * draws[0::2]
        radius = np.sqrt(-2 * np.log1p(-draws[1::2]))
        pairs = np.stack([radius * np.cos(angle), radius * np.sin(angle)], axis=1)
        normals = np.concatenate([spare, pairs.ravel()])
        self._spare_normal = float(normals[count]) if len(normals) > count else None
        return normals[:count]

    def integers(self, count: int, span: int, wide: bool | None = None) -> np.ndarray:
        """Integers in [0, span). `wide` says whether each takes two words, as those of a large span do."""
        words = self._double_words(count) if (span >= 2**28 if wide is None else wide) else self._words(count)
        return (words % np.uint64(span) if span < 2**64 else words).astype(np.int64)

    def permutation(self, count: int) -> np.ndarray:
        order = np.arange(count).tolist()
        remaining = np.arange(count, 1, -1, dtype=np.uint64)
        for here, jump in enumerate((self._words(len(remaining)) % remaining).tolist()):
            order[here], order[here + jump] = order[here + jump], order[here]
        return np.array(order, dtype=np.int64)

    def get_state(self) -> bytes:
        state, spare = self._twister.state["state"], self._spare_normal
        position = state["pos"]
        normal = (0.0, spare or 0.0, 0.0, spare is not None, 0.0, False)
        return STATE.pack(
            self.seed, WORDS + 1 - position, 1, position % WORDS, *state["key"].tolist(), *normal
        )

    def set_state(self, state: bytes) -> None:
        if len(state) != STATE.size:
            raise RuntimeError(
                f"Expected a generator state of size {STATE.size} but found {len(state)} bytes"
            )
        seed, left, seeded, _, *words, _, spare, _, has_spare, _, _ = STATE.unpack(state)
        if not seeded or not 1 <= left <= WORDS + 1:
            raise RuntimeError("Invalid mt19937 state: it did not come from get_rng_state()")
        key = np.array(words, dtype=np.uint64).astype(np.uint32)
        self._twister.state = {"bit_generator": "MT19937", "state": {"key": key, "pos": WORDS + 1 - left}}
        self.seed, self._spare_normal = seed, spare if has_spare else None


def _box_muller_blocks(uniforms: np.ndarray) -> np.ndarray:
    """In each block of 16, the first half gives radii and the second half angles."""
    halves = uniforms.reshape(-1, 2, BLOCK // 2)
    radius = np.sqrt(-2 * np.log(1 - halves[:, 0]))
    angle = 2 * np.pi * halves[:, 1]
    return np.stack([radius * np.cos(angle), radius * np.sin(angle)], axis=1).ravel()
