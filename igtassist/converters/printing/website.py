"""A website for a corpus. It works from a disk, with no server and no network."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from html import escape
from itertools import groupby
from urllib.parse import quote, urlencode

from igtassist.converters.printing import web_page, word_list
from igtassist.converters.printing.examples import PrintedExample, Section, flat, quoted, time_of
from igtassist.converters.printing.publication import Publication
from igtassist.igt.abbreviations import Explanations
from igtassist.messages.numbers import count

PAGES, SOUND = "pages", "sound"  # the folders that hold whatever depends on which texts there are
WORD_LIST = "words-"  # before the number of a language, in the names of its pages
# A longer text or word list is cut into parts, so that a telephone can open each.
_SENTENCES_ON_A_PAGE, _WORDS_ON_A_PAGE = 400, 2000
_GLOSSES = 5  # that are listed for a word
_SWITCH = (
    '<fieldset><legend>Show:</legend><label><input type="radio" name="view" value="full" checked> Full glosses</label>'
    '<label><input type="radio" name="view" value="plain"> Plain text</label></fieldset>'
)


@dataclass
class SiteText:
    """Its sentences' `media` are the names of files in the folder `SOUND`, or ""."""

    section: Section
    file_name: str  # with no suffix
    language: str  # the name of its word list

    def word_list_of(self, example: PrintedExample) -> str:
        return example.sentence.language or self.language


@dataclass
class Website:
    title: str
    texts: Sequence[SiteText]
    explanations: Explanations

    @cached_property
    def languages(self) -> dict[str, list[Section]]:
        """What each word list is made from, by its name."""
        found = defaultdict(list)
        for text in self.texts:
            for language, examples in groupby(text.section.examples, text.word_list_of):
                found[language].append(replace(text.section, examples=list(examples)))
        return dict(found)

    def files(self) -> dict[str, bytes]:
        """By their paths within the site."""
        found = {"index.html": self._index(), "search.html": self._search(), "sentences.js": self._sentences()}
        for name in ("examples.css", "site.css", "site.js", "search.js"):
            found[name] = web_page.static_file(name).encode()
        for text in self.texts:
            found.update(self._text_pages(text))
        for number, language in enumerate(self.languages, 1):
            found.update(self._word_pages(language, number))
        return found

    def _page(self, title: str, body: Sequence[str], *, root: str = "", scripts: Sequence[str] = ()) -> bytes:
        """`root` leads from the page to the site's own folder."""
        head = [f'<link rel="stylesheet" href="{root}{name}">' for name in ("examples.css", "site.css")]
        head += [f'<script defer src="{root}{name}"></script>' for name in scripts]
        head.append('<link rel="icon" href="data:,">')
        words = f"{PAGES}/{WORD_LIST}1.html" if len(self.languages) == 1 else "index.html#words"
        header = (
            '<header><nav aria-label="Site">'
            f'<a href="{root}index.html">Texts</a> <a href="{root}{words}">Words</a></nav>'
            f'<form role="search" action="{root}search.html">'
            '<input type="search" name="q" dir="auto" aria-label="Search for"> <button>Search</button></form></header>'
        )
        heading = f'<h1 dir="auto">{escape(title)}</h1>'
        return web_page.page(title, "\n".join(head), [header, "<main>", heading, *body, "</main>"])

    def _index(self) -> bytes:
        rows = []
        for text in self.texts:
            sentences = [example.sentence for example in text.section.examples]
            speakers = dict.fromkeys(flat(sentence.speaker) for sentence in sentences if sentence.speaker)
            link = _link(f"{PAGES}/{_part_name(text.file_name, 0)}", text.section.title)
            sound = "yes" if any(sentence.media for sentence in sentences) else ""
            rows.append((link, escape(", ".join(speakers)), f"{len(sentences):,}", sound))
        lists = (
            f"<li>{_link(f'{PAGES}/{WORD_LIST}{number}.html', language)}</li>"
            for number, language in enumerate(self.languages, 1)
        )
        body = [_table(("Text", "Speakers", "Sentences", "Sound"), rows), '<h2 id="words">Word lists</h2>']
        return self._page(self.title, [*body, "<ul>", *lists, "</ul>"])

    def _search(self) -> bytes:
        body = [
            '<p id="summary" role="status"></p>',
            '<ol id="hits"></ol>',
            '<button id="more" hidden>Show more</button>',
        ]
        return self._page("Search", body, scripts=("sentences.js", "search.js"))

    def _sentences(self) -> bytes:
        """What the search looks through. It shows only text and translations, which are never suggestions."""
        numbers = {language: number for number, language in enumerate(self.languages, 1)}
        entries = []
        for text in self.texts:
            for place, example in enumerate(text.section.examples):
                page = _part_name(text.file_name, place // _SENTENCES_ON_A_PAGE)
                link = f"{PAGES}/{quote(page)}#s{place + 1}"
                entries.append(_searchable(example) | {"link": link, "language": numbers[text.word_list_of(example)]})
        return f"const SENTENCES = {json.dumps(entries, ensure_ascii=False, separators=(',', ':'))};\n".encode()

    def _text_pages(self, text: SiteText) -> Iterator[tuple[str, bytes]]:
        section = text.section
        starts = range(0, len(section.examples), _SENTENCES_ON_A_PAGE)
        names = [f"{start + 1:,}–{min(start + starts.step, starts.stop):,}" for start in starts]
        for part, start in enumerate(starts):
            examples = section.examples[start : start + starts.step]
            shown = Publication([replace(section, examples=examples)], self.explanations)
            body = [_parts(text.file_name, names, part), _SWITCH, web_page.key_html(shown)]
            for number, example in enumerate(examples, start + 1):
                body.append(web_page.example_html(example, number, section.language, _about(example)))
            body += [_next(text.file_name, names, part), web_page.abbreviations_html(shown), "<audio></audio>"]
            page = self._page(section.title, body, root="../", scripts=["site.js"])
            yield f"{PAGES}/{_part_name(text.file_name, part)}", page

    def _word_pages(self, language: str, number: int) -> Iterator[tuple[str, bytes]]:
        shown = Publication(self.languages[language], self.explanations)
        words = list(word_list.word_list(shown.examples).items())
        starts = range(0, len(words) or 1, _WORDS_ON_A_PAGE)
        parts = [dict(words[start : start + _WORDS_ON_A_PAGE]) for start in starts]
        names = [_span_of(list(listed.values())) for listed in parts]
        title = "Words" if len(self.languages) == 1 else f"Words: {language}"
        file_name = f"{WORD_LIST}{number}"
        for part, listed in enumerate(parts):
            body = [
                _parts(file_name, names, part),
                f"<p>{count(len(words), 'word')}.</p>",
                web_page.key_html(shown),
                _table(("Word", "Uses", "Glosses"), [_word_row(key, word, number) for key, word in listed.items()]),
                web_page.abbreviations_html(shown),
            ]
            yield f"{PAGES}/{_part_name(file_name, part)}", self._page(title, body, root="../")


def _span_of(words: Sequence[word_list.ListedWord]) -> str:
    return f"{words[0].form} – {words[-1].form}" if words else ""


def _part_name(name: str, part: int) -> str:
    return f"{name}.{part + 1}.html" if part else f"{name}.html"


def _link(path: str, text: str) -> str:
    return f'<a href="{quote(path)}"><bdi>{escape(text)}</bdi></a>'


def _parts(name: str, titles: Sequence[str], current: int) -> str:
    links = (
        f"<b>{escape(title)}</b>" if part == current else _link(_part_name(name, part), title)
        for part, title in enumerate(titles)
    )
    return f'<nav class="parts" aria-label="Parts">{" ".join(links)}</nav>' if len(titles) > 1 else ""


def _next(name: str, titles: Sequence[str], current: int) -> str:
    if current + 1 == len(titles):
        return ""
    return f"<p>{_link(_part_name(name, current + 1), f'Next: {titles[current + 1]}')}</p>"


def _table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """The cells are HTML. A column that has nothing in it is left out."""
    filled = [column for column in range(1, len(headings)) if any(row[column] for row in rows)]
    top = "".join(f'<th scope="col">{headings[column]}</th>' for column in (0, *filled))
    body = []
    for row in rows:
        cells = "".join(f"<td>{row[column]}</td>" for column in filled)
        body.append(f'<tr><th scope="row">{row[0]}</th>{cells}</tr>\n')
    return f"<table><thead><tr>{top}</tr></thead><tbody>\n{''.join(body)}</table>"


def _word_row(key: str, word: word_list.ListedWord, language: int) -> tuple[str, str, str]:
    address = escape("../search.html?" + urlencode({"word": key, "language": language}))
    glosses = [web_page.cell_html(gloss) for gloss, _ in word.glosses.most_common(_GLOSSES)]
    listed = "; ".join([*glosses, "…"] if len(word.glosses) > _GLOSSES else glosses)
    return f'<a href="{address}"><bdi>{escape(word.form)}</bdi></a>', f"{word.spellings.total():,}", listed


def _about(example: PrintedExample) -> str:
    """Its last line: a button if it can be played, and its source within the text."""
    sentence = example.sentence
    source = escape(
        ", ".join(filter(None, (example.name, sentence.language, flat(sentence.speaker), time_of(sentence))))
    )
    if not sentence.media:
        return source
    times = f'data-start="{(sentence.start or 0) / 1000}"'
    if sentence.end is not None:
        times += f' data-end="{sentence.end / 1000}"'
    return f'<button class="play" data-sound="../{SOUND}/{quote(sentence.media)}" {times}>▶ Play</button>{source}'


def _searchable(example: PrintedExample) -> dict[str, object]:
    rows = [" ".join(column.cells[row].text for column in example.columns) for row in range(len(example.lines))]
    words = list(word_list.words_of(example))
    return {
        "source": example.source,
        "text": example.text or " ".join(flat(column.word.form) for _, column in words),
        "translations": list(map(quoted, example.translations.values())),
        "others": [*rows, *example.notes],
        "words": list(dict.fromkeys(key for key, _ in words)),
    }
