"""The scoring games of `workloads.tsv` as memoised minimax, for `cargo bench` to race against."""

import sys
from functools import cache

Row = tuple[int, ...]


@cache
def kalah(own: Row, other: Row) -> int:
    """The mover's margin. Sowing ends the turn unless the last seed falls in the store."""
    size, results = len(own), []
    for pit, seeds in enumerate(own):
        if seeds:
            ring = [*own, 0, *other]
            ring[pit] = 0
            for step in range(1, seeds + 1):
                ring[(pit + step) % len(ring)] += 1
            mine, his = tuple(ring[:size]), tuple(ring[size + 1 :])
            results.append(ring[size] + (kalah(mine, his) if (pit + seeds) % len(ring) == size else -kalah(his, mine)))
    return max(results, default=-sum(other))


@cache
def pins(row: Row) -> int:
    """A move knocks down a pin, and scores its product with the next."""
    return max((row[i] * row[i + 1] - pins(row[:i] + row[i + 1 :]) for i in range(len(row) - 1)), default=0)


if __name__ == "__main__":
    size = int(sys.argv[2])
    if sys.argv[1] == "kalah":
        print(kalah((size,) * 4, (size,) * 4))
    else:
        print(pins(tuple(k * k % 23 + 1 for k in range(1, size + 1))))
