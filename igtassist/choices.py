"""Names that the command line offers. They stand apart from the code behind them, which is slow to import."""

ROLES = ("text", "word", "morph", "gloss", "word-gloss", "category", "translation", "note", "ignore")
TARGETS = (
    "flextext",
    "eaf",
    "backslash",
    "toolbox",
    "json",
    "csv",
    "cldf",
    "latex",
    "html",
    "flex-notes",
    "flex-import",
)
