"""Giving a file its old ids, spaces and tiers back, when another program has changed it since its backup.

This goes by lines and knows no format, so each result is only a candidate, to be proved.
"""

import re
from collections.abc import Iterator

from rapidfuzz.distance import Indel

_MOST_LINES = 500_000  # past which aligning them takes too long
# Spaces, ELAN's ids and its count of them: what differs between versions that say the same.
_TRACES = re.compile(rb'\s+|"a\d+"|(?<=lastUsedAnnotationId">)\d+')
# Morphemes that are written anew also lack some attributes, and the boundary marks on their glosses.
_MORE_TRACES = re.compile(_TRACES.pattern + rb'|\w+="[^"]*"|[-=]')
_NEW_ID = b"ANNOTATION_ID="


def candidates(backup: bytes, ours: bytes, found: bytes, undone: bytes) -> Iterator[bytes]:
    """The backup with the other program's changes: with the text that it retyped, with none, and with all of them.

    `ours` is the backup with our edits, `found` is the file as that program left it, and `undone` is the same with
    our edits written backwards.
    """
    old, written, left, new = (data.splitlines(keepends=True) for data in (backup, ours, found, undone))
    if len(new) > _MOST_LINES or _layout(old) != _layout(new):
        return
    yield _merged(old, new, set(left) - set(written), only_retyped=True)
    yield backup
    yield _merged(old, new, set(left), only_retyped=False)


def _layout(lines: list[bytes]) -> tuple[bool, bytes]:
    """Whether most lines end in CRLF, and the first indentation. A file that was laid out anew stays so."""
    indents = (line[: -len(line.lstrip())] for line in lines if line[:1] in b" \t" and line.lstrip().startswith(b"<"))
    return 2 * sum(line.endswith(b"\r\n") for line in lines) > len(lines), next(indents, b"")


def _merged(old: list[bytes], new: list[bytes], theirs: set[bytes], *, only_retyped: bool) -> bytes:
    def gist(line: bytes) -> bytes:
        return (_MORE_TRACES if only_retyped else _TRACES).sub(b"", line)

    merged = list[bytes]()
    old_start = new_start = 0
    for run in Indel.editops(list(map(gist, old)), list(map(gist, new))).as_matching_blocks():
        gone, come = old[old_start : run.a], new[new_start : run.b]
        # The id of a new annotation might clash with one in the backup.
        is_theirs = all(line in theirs and _NEW_ID not in line for line in come)
        is_wanted = len(come) == len(gone) or not only_retyped
        is_blank = not any(line.strip() for line in (*gone, *come))  # we neither add nor remove empty lines
        merged += come if is_blank or (is_theirs and is_wanted) else gone
        merged += old[run.a : run.a + run.size]
        old_start, new_start = run.a + run.size, run.b + run.size
    return b"".join(merged)
