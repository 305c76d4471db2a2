"""Interlinear text for reading and printing: LaTeX and HTML."""

import re
from collections.abc import Callable, Sequence
from html import escape, unescape

from igtassist.converters import extras
from igtassist.igt import leipzig
from igtassist.igt.labels import Labels, labels_of
from igtassist.igt.model import Sentence, Status, Text, Word, sentences_of

_TEX = {c: "\\" + c for c in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
}
_TEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}"}
_PREAMBLE = r"""% Compile with XeLaTeX or LuaLaTeX.
\documentclass{article}
\usepackage{iftex}
\ifPDFTeX
  \usepackage[T1]{fontenc}
\else
  \usepackage{fontspec}
  \IfFontExistsTF{Charis SIL}{\setmainfont{Charis SIL}}{%
    \IfFontExistsTF{Times New Roman}{\setmainfont{Times New Roman}}{}}
\fi
\usepackage{gb4e}
\noautomath
% A gloss that a program suggested and nobody has reviewed.
\newcommand{\unreviewed}[1]{\underline{#1}\textsuperscript{?}}
\begin{document}"""
_KEY = "Underlined glosses with a question mark were suggested by a program, and have not been reviewed."
_STYLE = """
body { font: 1.05rem/1.45 "Charis SIL", "Gentium Plus", "Noto Serif", serif }
body { max-width: 52rem; margin: 2rem auto; padding: 0 1rem }
li { margin: 0 0 1.2rem; break-inside: avoid }
.words { display: flex; flex-wrap: wrap; gap: .5rem 1rem }
.word > span { display: block; min-height: 1.45em; unicode-bidi: isolate }
.form { font-weight: bold }
abbr { font-variant-caps: all-small-caps }
.unreviewed .gloss { text-decoration: underline dotted }
.unreviewed .gloss::after { content: "?"; font-size: .7em; vertical-align: super }
p { margin: .3rem 0 0 }
.about { color: #555; font-size: .85rem }
"""


def _unreviewed(word: Word) -> bool:
    return bool(word.statuses - {Status.HUMAN})


def _any_unreviewed(texts: Sequence[Text]) -> bool:
    return any(_unreviewed(word) for text in texts for sentence in text.sentences for word in sentence.words)


def _with_labels(gloss: str, labels: Labels, plain: Callable[[str], str], label: Callable[[str], str]) -> str:
    return "".join(label(piece) if is_label else plain(piece) for piece, is_label in labels.runs(gloss))


def _tex(text: str) -> str:
    flat = re.sub(r"[\s\x00-\x1f\x7f]+", " ", text).strip()
    return "".join(_TEX.get(character, character) for character in flat)


def _tex_example(sentence: Sentence, labels: Labels) -> str:
    forms, glosses = [], []
    for word in sentence.words:
        token = leipzig.one_token(leipzig.gloss_of(word))
        gloss = _with_labels(token, labels, _tex, lambda label: rf"\textsc{{{_tex(label.lower())}}}")
        forms.append("{" + _tex(leipzig.segmentation(word.morphemes) or word.form) + "}")
        glosses.append(rf"{{\unreviewed{{{gloss}}}}}" if _unreviewed(word) else "{" + gloss + "}")
    lines = [r"\begin{exe}", r"\ex\relax " + _tex(sentence.text)]
    if any(map(leipzig.gloss_of, sentence.words)):
        lines += [rf"\gll {' '.join(forms)}\\", rf"{' '.join(glosses)}\\"]
    lines += [rf"\glt `{_tex(translation)}'" for translation in sentence.translations.values()]
    return "\n".join([*lines, r"\end{exe}"])


def write_latex(texts: Sequence[Text]) -> bytes:
    blocks = [_PREAMBLE, _KEY if _any_unreviewed(texts) else r"\mbox{}"]
    labels = labels_of(list(sentences_of(texts)))
    for text in texts:
        if text.title:
            blocks.append(rf"\section*{{{_tex(text.title)}}}")
        blocks += (_tex_example(sentence, labels) for sentence in text.sentences)
    return "\n\n".join([*blocks, "\\end{document}\n"]).encode()


def _html_sentence(sentence: Sentence, labels: Labels) -> str:
    words, is_segmented = [], any(word.morphemes for word in sentence.words)
    for word in sentence.words:
        gloss = _with_labels(leipzig.gloss_of(word), labels, escape, lambda label: f"<abbr>{escape(label)}</abbr>")
        rows = f'<span class="form">{escape(word.form)}</span>'
        if is_segmented:
            rows += f"<span>{escape(leipzig.segmentation(word.morphemes))}</span>"
        rows += f'<span class="gloss">{gloss}</span>' if gloss else ""
        words.append(f'<span class="word{" unreviewed" * _unreviewed(word)}">{rows}</span>')
    lines = [f'<p dir="auto">‘{escape(translation)}’</p>' for translation in sentence.translations.values()]
    lines += [f'<p class="about" dir="auto">{escape(note)}</p>' for note in (sentence.speaker, *sentence.notes) if note]
    text = extras.transcription(sentence)
    above = f'<p class="form" dir="auto">{escape(text)}</p>' if text else ""
    return f'<li>{above}<div class="words" dir="auto">{"".join(words)}</div>{"".join(lines)}</li>'


def write_html(texts: Sequence[Text]) -> bytes:
    title = escape(next((text.title for text in texts if text.title), "Interlinear text"))
    lines = ["<!doctype html>", '<meta charset="utf-8">', '<meta name="viewport" content="width=device-width">']
    lines += [f"<title>{title}</title>", f"<style>{_STYLE}</style>"]
    lines += [f'<p class="about">{_KEY}</p>'] * _any_unreviewed(texts)
    labels = labels_of(list(sentences_of(texts)))
    for text in texts:
        if text.title:
            lines.append(f'<h1 dir="auto">{escape(text.title)}</h1>')
        lines += ["<ol>", *(_html_sentence(sentence, labels) for sentence in text.sentences), "</ol>"]
    return "\n".join([*lines, ""]).encode()


def shown_by_html(data: bytes) -> str:
    body = data.decode().partition("</style>")[2]
    return unescape(re.sub(r"<[^<>]*>", " ", re.sub(r"</?abbr>", "", body)))


def shown_by_latex(data: bytes) -> str:
    body = data.decode().partition(_PREAMBLE)[2]
    body = re.sub(r"\\textsc\{([^{}]*)\}", lambda label: label[1].upper() + " " + label[1], body)
    characters = {written: character for character, written in _TEX.items()}
    return re.sub(r"\\\w+\{\}|\\\w+|\\\W", lambda command: characters.get(command[0], " "), body)
