"""What the reader tells the user about the guesses and repairs that it made."""


class Notices:
    """One-line remarks. A remark about many rows is made once, with their count and the first of them."""

    def __init__(self) -> None:
        self._remarks: list[str] = []
        self._tallies: dict[str, tuple[int, str]] = {}

    def add(self, remark: str) -> None:
        """Note something about the whole file."""
        self._remarks.append(remark)

    def tally(self, remark: str, place: str = "", rows: int = 1) -> None:
        """Note something about `rows` more rows. The remark reads on from "3 rows"."""
        count, first = self._tallies.get(remark, (0, place))
        self._tallies[remark] = count + rows, first

    def lines(self) -> list[str]:
        """Return every remark so far."""
        return self._remarks + [
            f"{count:,} row{'s' * (count > 1)} {remark}" + (f" ({'first at ' * (count > 1)}{first})." if first else ".")
            for remark, (count, first) in self._tallies.items()
        ]
