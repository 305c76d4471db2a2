"""A spreadsheet of texts."""

from collections import Counter
from collections.abc import Mapping

from igtassist.converters.document import Document, ReadOptions
from igtassist.converters.lines.bundle import GLOSS, MORPH
from igtassist.converters.tables import examples, morpheme_rows
from igtassist.converters.tables.cells import Rows, sheets
from igtassist.converters.tables.columns import NUMBER, columns_of, has_sentence_rows
from igtassist.converters.tables.headings import Heading, headed, heading
from igtassist.converters.tables.rows import Row, describe
from igtassist.converters.tables.statuses import read_slot_cell, set_status
from igtassist.errors import NotATextError
from igtassist.igt import language_tags
from igtassist.igt.model import Extra, Line, Sentence, Text, words_of

_READ = {"text", "translation", "note", "id", "speaker", "start", "end", "title", NUMBER}
_READ |= {"status", "slot status", "confidence", "written tokens"}
_LINES = tuple(Line)
_ROLES = {"text", "word", "translation", "note", "id", *Line}


class TableDocument(Document):
    format = "spreadsheet"

    def __init__(self, data: bytes, options: ReadOptions, names: Mapping[str, str] | None = None) -> None:
        """`names` give the meaning of headings, where that is known from elsewhere."""
        super().__init__(data, options)
        self._names, refusals = names or {}, list[NotATextError]()
        for sheet in sheets(data, options.encoding):
            try:
                self._read(sheet)
            except NotATextError as error:  # a workbook's other sheets may hold anything
                refusals.append(error)
        if not self.texts:
            raise next(iter(refusals), NotATextError("it has no rows."))
        self._apply_orthography(s for s in self.sentences if not any(word.statuses for word in s.words) and s.text)
        glossed = [word for word in words_of(self.texts) if word.glossed]
        seen = language_tags.recognise_glosses(g for w in glossed for g in (w.gloss, *(m.gloss for m in w.morphemes)))
        for text in self.texts:
            text.gloss_language = text.gloss_language or seen
        self.gloss_counts = Counter({self.gloss_language: len(glossed)})

    def _read(self, sheet: Rows) -> None:
        headings, above, body = headed(sheet)
        headings = [heading(self._names.get(h.name, h.name))._replace(name=h.name) for h in headings]
        columns = columns_of(headings, body)
        rows = [Row(columns, cells, number) for number, cells in enumerate(body, len(above) + 2)]
        rows = [row for row in rows if [cell for _, cell in row.cells] != [c.name for c in columns if c.name]]
        self._describe(columns)
        language, kinds = self._gloss_language(columns), {column.kind for column in columns}
        by_sentence = has_sentence_rows(columns, body)
        groups = [[row] for row in rows if row.cells] if by_sentence else list(morpheme_rows.sentence_groups(rows))
        # A sentence lasts some seconds, which tells the unit of whole numbers.
        spans = [int(r["end"]) - int(r["start"]) for r in rows if r["start"].isdecimal() and r["end"].isdecimal()]
        in_ms = max(spans, default=0) > 120 or "word number" in kinds
        title = " ".join(cell for row in above for cell in row if cell)
        first = len(self.texts)
        for group in groups:
            if by_sentence:
                sentence = self._of_row(group[0], language)
            else:
                sentence = morpheme_rows.sentence_of(group, language, has_words="word" in kinds)
            describe(sentence, group, whole_numbers_are_ms=in_ms)
            if not sentence.translations and not any(word.is_word for word in sentence.words):
                continue  # a row of units, or a rule under the table
            read = _READ | ({"language"} if _tag(group[0]["language"]) or group[0]["language"] == "und" else set())
            read |= set(_LINES if by_sentence else morpheme_rows.KINDS)
            sentence.extras += tuple(_extras(group, read))
            sentence.id = sentence.id or group[0][NUMBER] * ("word number" not in kinds)
            title = group[0]["title"] or title
            if len(self.texts) == first or title != self.texts[-1].title:
                self.texts.append(Text(title, [], _tag(group[0]["language"]), language))
            if (tag := _tag(group[0]["language"])) not in ("", self.texts[-1].language):
                sentence.language = tag
            self.texts[-1].sentences.append(sentence)

    def _gloss_language(self, columns: list[Heading]) -> str:
        tags = [column.language for column in columns if column.kind == GLOSS]
        wanted = (tag for tag in tags if language_tags.same(tag, self.options.gloss_language))
        return next(wanted, "" if "" in tags else next(iter(tags), ""))

    def _of_row(self, row: Row, gloss_language: str) -> Sentence:
        # Some CLDF tables spell out the tab between words.
        lines = {line: cell.replace("\\t", "\t") for line, cell in row.lines(_LINES, gloss_language).items()}
        text = " ".join((row["text"] or row["word"]).split())
        is_cut = lines.keys() == {GLOSS} and "-" in lines[GLOSS] and examples.is_cut(text, lines[GLOSS])
        if is_cut or (not text and lines.keys() == {MORPH, GLOSS} and "\t" not in lines[MORPH]):
            sentence = examples.with_cut_text(text or lines[MORPH], lines[GLOSS], self.orthography)
        else:
            sentence = examples.sentence_of(text, lines, self.orthography, row["written tokens"].split())
        statuses = row["status"].split()
        words = sentence.words if len(statuses) == len(sentence.words) else [w for w in sentence.words if w.is_word]
        if len(statuses) != len(words):  # then the least trusted one goes for all
            statuses = [next((s for s in ("guess", "unsure", "suggested") if s in row["status"].lower()), "")] * len(
                words
            )
        confidences = iter(row["confidence"].split())
        listed = row["slot status"].split()
        cells = iter(listed if len(listed) == len(words) else ())
        for word, status in zip(words, statuses, strict=True):
            set_status(word, status, next(confidences, ""), read_slot_cell(next(cells, ""), gloss_language))
        return sentence

    def _describe(self, columns: list[Heading]) -> None:
        for name, kind, _ in columns:
            known = self.roles.setdefault(kind, []) if kind in _ROLES else self.unread
            known += [name] * bool(name and name not in known and (kind in _ROLES or not kind))


def _extras(rows: list[Row], read: set[str]) -> list[Extra]:
    """A value that is repeated in each row of a sentence is there once."""
    found = [extra for row in rows for extra in row.extras(read)]
    counts = Counter(found)
    return [*(e for e in counts if counts[e] == len(rows)), *(e for e in found if counts[e] != len(rows))]


def _tag(cell: str) -> str:
    """CLDF often has a Glottocode there, which no other file would declare."""
    return cell if len(cell.partition("-")[0]) in (2, 3) and cell.islower() and language_tags.primary(cell) else ""
