"""The guids of our objects, which are all that can show an object to be ours.

A guid is a digest of what must never change. Up to three marks are mixed into it, each a short digest of something that
may change, such as a link. Whoever knows the first digest can take the marks out again, and see what has changed.
The first two bits of a guess's guid are its rank, since FLEx offers a wordform's guesses in the order of their guids.
"""

import unicodedata
import uuid
import zlib

_OURS = uuid.uuid5(uuid.NAMESPACE_URL, "igtassist:guess")
_MARK = 2**30 - 1
_SHIFTS = (0, 30, 80)  # these spare a guid's version and variant, and 30 bits by which it is recognised
_RANK = 126  # the shift of its two bits


def nfd(text: str) -> str:
    return unicodedata.normalize("NFD", text)


def guid_of(*content: str) -> str:
    return str(uuid.uuid5(_OURS, nfd("\n".join(content))))


def mark(text: str) -> int:
    """That of an empty text is 0. All of a guid counts, since many of FLEx's own end in the same digits."""
    return zlib.crc32(nfd(text).encode()) & _MARK


def marked(plain: str, *texts: str) -> str:
    """A guid with the marks of some texts in it."""
    number = uuid.UUID(plain).int
    for shift, text in zip(_SHIFTS, texts, strict=False):
        number ^= mark(text) << shift
    return str(uuid.UUID(int=number))


def ranked(guid: str, rank: int) -> str:
    """A guid that sorts after all those with a lower rank. There are four ranks."""
    return str(uuid.UUID(int=(uuid.UUID(guid).int % 2**_RANK) | (rank << _RANK)))


def marks_in(guid: str, plain: str) -> list[int]:
    """The three marks by which a guid differs from a plain one, or none if it was not made from that."""
    try:
        difference = (uuid.UUID(guid).int ^ uuid.UUID(plain).int) % 2**_RANK
    except ValueError:
        return []
    if difference & ~sum(_MARK << shift for shift in _SHIFTS):
        return []
    return [difference >> shift & _MARK for shift in _SHIFTS]
