"""The values that some settings take. They stand apart from the code behind them, which is slow to import."""

# The lines of an analysis that a project can choose to keep.
INVENTORIES = ("labels", "morphemes", "words")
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
