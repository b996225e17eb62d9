"""Boyer-Moore string search (Boyer and Moore, 1977), with both shift rules."""

from collections.abc import Iterator


class BoyerMoore:
    """Compares a pattern from its end, and on a mismatch takes the larger of two shifts.

    Attributes
    ----------
    last : the last place of each character in the pattern, for the bad-character rule.
    good_suffix : for a mismatch at each place, the least shift that keeps the matched end in
        agreement and brings another character to that place.
    """

    def __init__(self, pattern: str) -> None:
        if not pattern:
            raise ValueError("the pattern is empty")
        self.pattern = pattern
        self.last = {character: at for at, character in enumerate(pattern)}
        self.good_suffix = [_good_suffix_shift(pattern, at) for at in range(len(pattern))]

    def find(self, text: str, start: int = 0) -> int:
        """The first match from `start` on, or -1."""
        pattern, last, good_suffix = self.pattern, self.last, self.good_suffix
        end, final = len(pattern) - 1, len(text) - len(pattern)
        while start <= final:
            at = end
            while (character := text[start + at]) == pattern[at]:
                if at == 0:
                    return start
                at -= 1
            start += max(at - last.get(character, -1), good_suffix[at])
        return -1

    def matches(self, text: str) -> Iterator[int]:
        """Where each starts. As in a browser's search, they do not overlap."""
        start = self.find(text)
        while start >= 0:
            yield start
            start = self.find(text, start + len(self.pattern))


def _good_suffix_shift(pattern: str, mismatch: int) -> int:
    """The rule as defined. Keywords are short, so the linear-time table would gain nothing."""
    for shift in range(1, len(pattern)):
        agrees = (
            pattern[max(mismatch + 1 - shift, 0) : -shift] == pattern[max(mismatch + 1, shift) :]
        )
        if agrees and (shift > mismatch or pattern[mismatch - shift] != pattern[mismatch]):
            return shift
    return len(pattern)
