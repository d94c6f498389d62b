"""CRC-32C, in the masked form that TensorFlow stores."""

from collections.abc import Iterable

import google_crc32c


class Checksum:
    def __init__(self) -> None:
        self._crc = 0

    def add(self, piece: bytes | memoryview) -> None:
        self._crc = google_crc32c.extend(self._crc, bytes(piece))

    @property
    def masked(self) -> int:
        rotated = self._crc >> 15 | self._crc << 17
        return (rotated + 0xA282EAD8) & 0xFFFFFFFF


def checksum(pieces: Iterable[bytes | memoryview]) -> int:
    running = Checksum()
    for piece in pieces:
        running.add(piece)
    return running.masked
