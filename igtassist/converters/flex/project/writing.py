"""Writing a changed backup, and proving it right from its bytes.

What must be found there is worked out from the guesses anew, so that a fault in the splicing cannot vouch for itself.
"""

import hashlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO, NamedTuple

from lxml import etree

from igtassist.converters import xml_text
from igtassist.converters.flex.project import archive, splicing
from igtassist.converters.flex.project.document import ProjectDocument
from igtassist.converters.flex.project.guesses import COMPUTER, OUR_APPROVAL, Guess, approval_of, referenced
from igtassist.errors import FormatError


class _Object(NamedTuple):
    """An object as it is compared. An object that was there already has no `kind`, and only its links to ours."""

    guid: str
    values: tuple[tuple[str, ...], ...]  # each a field's name, and then a link, a text or a number
    kind: str = ""
    owner: str = ""


def write(
    project: ProjectDocument, path: Path, guesses: Sequence[Guess], gone: Collection[str], file: IO[bytes]
) -> bool:
    """Write the backup at `path`, with the guesses and without the objects that are `gone`, into an open file.

    Returns whether that file, read back by its name, holds this change and no other.
    """
    archive.rewrite(path, file, splicing.change(project, guesses, gone))
    file.flush()

    added, expected = set[str](), list[int]()
    owners = {project.objects.records.get(guid, {}).get("owner", COMPUTER) for guid in gone}
    for each in _additions(project, guesses, gone):
        (added if each.kind else owners).add(each.guid)
        expected.append(hash(each))
    ours = added.union(gone)
    with archive.opened(path) as source:
        rest, _ = _survey(archive.pieces(source), ours, owners)

    written = Path(file.name)
    try:
        with archive.opened(written) as source:
            found = _survey(archive.well_formed(archive.pieces(source)), ours, owners)
        members = archive.other_members(written)
    except (FormatError, ValueError):
        return False
    if ours != added and not referenced(written).isdisjoint(ours - added):
        return False
    return found == (rest, sorted(expected)) and members == archive.other_members(path)


def _survey(pieces: Iterable[bytes], ours: set[str], owners: set[str]) -> tuple[bytes, list[int]]:
    """A digest of a project without our objects and the owners' links to them, and a hash of each thing left out."""
    our_guids = {guid.encode() for guid in ours}
    watched = our_guids | {guid.encode() for guid in owners}
    rest, hashes = hashlib.sha256(), []
    for piece in pieces:
        done = 0
        for guid, start, end in splicing.spans(piece, watched):
            rest.update(piece[done:start])
            done = end
            found = _parsed(piece[start:end])
            if guid in our_guids:
                hashes.append(hash(found))
                continue
            rest.update(splicing.without_links(piece[start:end], our_guids))
            if links := tuple(value for value in found.values if not ours.isdisjoint(value)):
                hashes.append(hash(_Object(found.guid, links)))
        rest.update(piece[done:])
    return rest.digest(), sorted(hashes)


def _parsed(record: bytes) -> _Object:
    element = xml_text.parse(record)
    values: list[tuple[str, ...]] = []
    for field in element.iterchildren(etree.Element):
        for leaf in field.iter(etree.Element):
            if leaf.tag == "objsur":
                values.append((str(field.tag), leaf.get("t", ""), leaf.get("guid", "")))
            elif leaf.tag in ("AUni", "Run"):
                values.append((str(field.tag), leaf.get("ws", ""), xml_text.escape(xml_text.whole_text(leaf))))
            elif not len(leaf):
                values.append((str(field.tag), leaf.get("val", "")))
    return _Object(
        element.get("guid", "").lower(), tuple(values), element.get("class", ""), element.get("ownerguid", "")
    )


def _additions(project: ProjectDocument, guesses: Sequence[Guess], gone: Collection[str]) -> Iterator[_Object]:
    approval = approval_of(project)
    if guesses and (not approval or approval in gone):
        approval = OUR_APPROVAL
        yield _Object(COMPUTER, (("Approves", "o", approval),))
        yield _Object(approval, (), "CmAgentEvaluation", COMPUTER)
    for guess in guesses:
        link = ("Analyses", "o", guess.guid)
        if guess.wordform in project.objects.records and guess.wordform not in gone:
            yield _Object(guess.wordform, (link,))
        else:
            form = _form(guess.writing_system, guess.form)
            yield _Object(guess.wordform, (link, ("Checksum", "0"), form, ("SpellingStatus", "0")), "WfiWordform")
        yield from _analysis(guess, approval)


def _analysis(guess: Guess, approval: str) -> Iterator[_Object]:
    """A guess's analysis and its parts."""
    guid, gloss, bundles = guess.guid, guess.gloss_guid, guess.bundle_guids
    links = _links("r", Category=guess.category, Evaluations=approval) + _links("o", Meanings=gloss)
    links += [("MorphBundles", "o", bundle) for bundle in bundles]
    yield _Object(guid, tuple(links), "WfiAnalysis", guess.wordform)
    for bundle, (form, link) in zip(bundles, guess.bundles, strict=True):
        links = _links("r", InflType=link.inflection, Morph=link.morph, Msa=link.msa, Sense=link.sense)
        yield _Object(bundle, (_form(guess.writing_system, form), *links), "WfiMorphBundle", guid)
    if gloss:
        yield _Object(gloss, tuple(_form(ws, text) for ws, text in guess.glosses.items()), "WfiGloss", guid)


def _links(kind: str, **targets: str) -> list[tuple[str, ...]]:
    return [(field, kind, guid) for field, guid in targets.items() if guid]


def _form(writing_system: str, text: str) -> tuple[str, ...]:
    """Texts are compared escaped, since that replaces the characters that XML cannot hold."""
    return "Form", writing_system, xml_text.escape(text)
