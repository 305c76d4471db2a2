"""Examples in HTML, and one printable page of them that needs no other file."""

from collections.abc import Sequence
from functools import lru_cache
from html import escape
from importlib.resources import files

from igtassist.converters.printing import lines
from igtassist.converters.printing.examples import Cell, PrintedExample, flat, quoted
from igtassist.converters.printing.publication import ABBREVIATIONS, Publication
from igtassist.igt import language_tags, scripts


def static_file(name: str) -> str:
    return (files("igtassist.converters.printing") / "static" / name).read_text("utf-8")


def write_html(publication: Publication) -> bytes:
    body = [key_html(publication)]
    number = 0
    for section in publication.sections:
        if heading := publication.heading_of(section):
            body.append(f'<h1 dir="auto">{escape(heading)}</h1>')
        for example in section.examples:
            number += 1
            body.append(example_html(example, number, section.language, escape(f"({example.source})")))
    body.append(abbreviations_html(publication))
    return page(publication.title, f"<style>\n{static_file('examples.css')}</style>", ["<main>", *body, "</main>"])


def page(title: str, head: str, body: Sequence[str]) -> bytes:
    top = [
        "<!doctype html>",
        '<html lang="en">',
        '<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(title)}</title>",
        head,
    ]
    return "\n".join([*top, *filter(None, body), "</html>", ""]).encode()


def key_html(publication: Publication) -> str:
    return f'<p class="key">{publication.key}</p>' if publication.key else ""


def abbreviations_html(publication: Publication) -> str:
    items = "\n".join(
        f'<dt><abbr>{escape(label)}</abbr></dt><dd dir="auto">{escape(flat(explanation))}</dd>'
        for label, explanation in publication.abbreviations
    )
    return f'<section class="abbreviations"><h2>{ABBREVIATIONS}</h2><dl>\n{items}\n</dl></section>' if items else ""


@lru_cache(maxsize=2**8)
def language_attribute(tag: str) -> str:
    """Browsers choose fonts and voices by it, but know only the codes of ISO 639."""
    code = language_tags.primary(tag)
    return f' lang="{code}"' if language_tags.is_registered(code) else ""


def direction_of(text: str) -> str:
    return "rtl" if scripts.is_right_to_left(text) else "ltr"


@lru_cache(maxsize=2**16)
def cell_html(cell: Cell) -> str:
    """`bdi` keeps a left-to-right gloss in order under a right-to-left word."""
    text = "".join(f"<abbr>{escape(piece)}</abbr>" if is_label else escape(piece) for piece, is_label in cell.runs)
    return f'<bdi class="unreviewed"><u>{text}</u><sup>?</sup></bdi>' if cell.is_unreviewed else f"<bdi>{text}</bdi>"


def example_html(example: PrintedExample, number: int, language: str, about: str) -> str:
    """`about` is the HTML of its last line, which names its source."""
    spoken = language_attribute(example.sentence.language or language)
    italic_line = example.italic_line

    def attributes(line: str) -> str:
        look = ' class="italic"' if line == italic_line else ""
        return look + spoken if lines.is_speech_line(line) else look

    speech = f"<p{attributes(lines.TEXT)}>{escape(example.text)}</p>" if example.text else ""
    if example.lines:
        starts = [f"<span{attributes(line)}>" for line in example.lines]
        columns = (
            "".join([f"{start}{cell_html(cell)}</span>" for start, cell in zip(starts, column.cells, strict=True)])
            for column in example.columns
        )
        speech += '<div class="words">' + " ".join(f'<span class="word">{cells}</span>' for cells in columns) + "</div>"
    translations = (
        f'<p dir="{direction_of(words)}"{language_attribute(tag)}>{escape(quoted(words))}</p>'
        for tag, words in example.translations.items()
    )
    notes = (f'<p class="note" dir="{direction_of(note)}">{escape(note)}</p>' for note in example.notes)
    return (
        f'<div class="example" id="s{number}" dir="{"rtl" if example.is_right_to_left else "ltr"}">'
        f'<span class="number">({number})</span><div class="speech">{speech}</div>'
        f'<div class="meaning">{"".join([*translations, *notes])}</div><p class="source" dir="ltr">{about}</p></div>'
    )
