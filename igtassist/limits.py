"""Sizes past which input is refused or skipped. They are listed in docs/formats.md."""

FILE_BYTES = 200 * 2**20
PROJECT_BYTES = 4 * 2**30  # a FLEx project is streamed, so it may be larger
XML_DEPTH = 100
WORD_CHARACTERS = 100
WORD_MORPHEMES = 30
SENTENCE_WORDS = 1000
TABLE_COLUMNS = 500
EMPTY_CELLS = 20_000_000  # in a table, between those that are filled
COPIED_SENTENCES = 500  # that the app puts on the clipboard at a time
