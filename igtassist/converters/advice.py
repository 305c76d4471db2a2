"""What to tell the user after a file has been changed, for each program."""

from typing import NamedTuple


class Advice(NamedTuple):
    how_to_see: str = ""  # the suggestions
    after_change: str = ""  # of any other kind
    unit: str = "word"  # what gets a suggestion
    how_to_replace_guesses: str = ""


ELAN = Advice(
    "In ELAN: close the file without saving if it is open, and open it again. Each filled word has `suggested` "
    "or `unsure` on the review tier. Correct the word, or change its flag to `ok`, to confirm it.",
    after_change="If a file is open in ELAN, close it without saving and open it again.",
)
TOOLBOX = Advice(
    "In Toolbox or an editor: open the file again. Each record's \\rev line lists the filled words. "
    "Correct a word, or delete the \\rev line, to confirm."
)
FLEX_TEXT = Advice(
    "For FLEx: `igtassist convert FILE --to flex-import -o FOLDER` makes a new text with the suggestions as notes.",
    how_to_replace_guesses="; --replace-guesses replaces them",
)
FLEX_BACKUP = Advice(
    "In FLEx: File > Project Management > Restore a Project, choose the new backup, and give the project "
    "a NEW name. Under its old name it would replace your project, and all work since the backup. The suggestions show "
    "as FLEx's own guesses; approve one as you would any other. The restored project is a separate copy: work in it "
    "reaches neither your original nor your Send/Receive partners. `igtassist reject` takes unused guesses out again.",
    unit="wordform",
)
HOW_TO_MERGE_NOTES = (
    "In FLEx: back up, import the .notes.flextext file (File > Import > FLExText Interlinear), "
    "answer Yes to merging, and show the Note line (Tools > Configure > Interlinear). "
    "Do not import the filled export itself: that merge can change your analyses."
)
HOW_TO_IMPORT = (
    "In FLEx: back up, then import the .import.flextext file (File > Import > FLExText Interlinear; "
    "FLEx 9.2.3 or later). It comes in as a new text and changes none of yours; "
    "FLEx then offers its analyses in your own texts. Do not import the filled export itself."
)
