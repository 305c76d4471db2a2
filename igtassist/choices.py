"""The roles that `--tier` takes. They stand apart from the code behind them, which is slow to import."""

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
