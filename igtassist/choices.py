"""The values that some settings take. They stand apart from the code behind them, which is slow to import."""

INVENTORIES = ("labels", "morphemes", "words")
# The lines that can be chosen for a new file. Those that may come in several languages take one, as in `gloss:es`.
LINES = (
    "text",
    "word",
    "corrected",
    "morph",
    "citation",
    "homograph",
    "type",
    "gloss",
    "category",
    "word-gloss",
    "word-category",
    "translation",
    "note",
)
LINES_WITH_LANGUAGES = ("gloss", "word-gloss", "translation")
DEFAULT_LINES = ("text", "morph", "gloss", "translation")  # of a printed example
# The lines of an analysis that a project can choose to keep.
KEPT_LINES = ("morph", "gloss", "category", "word-gloss", "word-category")
ROLES = (
    "text",
    "spelling",
    "word",
    "morph",
    "gloss",
    "word-gloss",
    "category",
    "citation",
    "homograph",
    "type",
    "translation",
    "note",
    "ignore",
)
