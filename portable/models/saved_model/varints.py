"""The numbers of varying length that protocol buffers and LevelDB's tables share."""

_LONGEST = 10


def read(data: bytes | memoryview, position: int) -> tuple[int, int]:
    """Return a number and the position after it. Raise IndexError if it has no end."""
    number = 0
    for count in range(_LONGEST):
        byte = data[position + count]
        number |= (byte & 0x7F) << 7 * count
        if byte < 0x80:
            return number, position + count + 1
    raise IndexError("a number has no end")


def encode(*numbers: int) -> bytes:
    encoded = bytearray()
    for number in numbers:
        while number >= 0x80:
            encoded.append(number & 0x7F | 0x80)
            number >>= 7
        encoded.append(number)
    return bytes(encoded)
