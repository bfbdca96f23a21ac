"""The text that a Grove GSR board's Arduino prints, turned into readings and never into false ones.

Seeed's sketch prints one number a line. Ours prints `counter,count*checksum`, the checksum being
the exclusive or of the bytes before the star, in two hexadecimal digits.
"""

import re
from dataclasses import dataclass
from functools import reduce
from operator import xor

_PLAIN = re.compile(rb"(\d{1,5})(\.\d{1,6})?")
_COUNTED = re.compile(rb"((\d{1,10}),(\d{1,5}))\*([0-9A-F]{2})")
_SILENCE = 0.5
_LONGEST_LINE = 64


@dataclass(frozen=True)
class Reading:
    count: float
    counter: int | None = None


class GroveLines:
    def __init__(self, bits: int) -> None:
        self._limit = 2**bits
        self._unfinished = b""
        self._joined_late = True
        self._heard_at: float | None = None
        self._in_doubt = False
        self._doubted: Reading | None = None
        self._counted = False
        self.too_high = 0
        """How many lines in a row were numbers beyond the converter's range."""

    def feed(self, data: bytes, now: float) -> list[Reading]:
        if not data:
            return []
        if self._heard_at is not None and now - self._heard_at > _SILENCE:
            # Halves from before and after a silence need not belong to one line.
            self._unfinished, self._in_doubt, self._doubted = b"", True, None
        self._heard_at = now
        *lines, rest = (self._unfinished + data).split(b"\n")
        self._unfinished = rest if len(rest) <= _LONGEST_LINE else b"?"
        if lines and self._joined_late:
            # The port opens in the middle of a line, so the first is never a reading.
            self._joined_late, lines = False, lines[1:]
        return [reading for line in lines for reading in self._line(line.strip(b"\r "))]

    def _line(self, line: bytes) -> list[Reading]:
        counted = _COUNTED.fullmatch(line)
        if counted and reduce(xor, counted[1]) == int(counted[4], 16):
            self._counted = True
            return self._in_range(Reading(int(counted[3]), int(counted[2]) % 2**31))
        # In a counted stream, a bare number is the tail of a broken line.
        if self._counted or not _PLAIN.fullmatch(line):
            self._in_doubt = self._in_doubt or bool(line)
            return []
        if not self._in_range(reading := Reading(float(line))):
            return []
        if self._in_doubt:
            self._in_doubt, self._doubted = False, reading
            return []
        doubted, self._doubted = self._doubted, None
        # The tail of a line has lost its leading digits, and so lies far from the next reading.
        if doubted and abs(doubted.count - reading.count) <= 0.2 * reading.count:
            return [doubted, reading]
        return [reading]

    def _in_range(self, reading: Reading) -> list[Reading]:
        self.too_high = self.too_high + 1 if reading.count >= self._limit else 0
        return [] if self.too_high else [reading]
