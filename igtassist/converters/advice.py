"""What to tell the user after a file has been changed, for each program."""

from typing import NamedTuple

from igtassist.messages import remedies
from igtassist.messages.problems import Message
from igtassist.messages.remedies import Remedy


class Advice(NamedTuple):
    how_to_see: Message | None = None  # the suggestions
    after_change: str = ""  # of any other kind
    unit: str = "word"  # what gets a suggestion
    how_to_replace_guesses: Remedy | str = ""


ELAN = Advice(
    Message(
        "In ELAN: close the file without saving if it is open, and open it again. Each filled word has “suggested” "
        "or “unsure” on the review tier. Correct the word, or change its flag to “ok”, to confirm it."
    ),
    after_change="If a file is open in ELAN, close it without saving and open it again.",
)
TOOLBOX = Advice(
    Message(
        "In Toolbox or an editor: open the file again. Each record's \\rev line lists the filled words. "
        "Correct a word, or delete the \\rev line, to confirm."
    )
)
FLEX_TEXT = Advice(
    Message("For FLEx, make a new text with the suggestions as notes.", remedies.EXPORT_FOR_FLEX),
    how_to_replace_guesses=remedies.REPLACE_GUESSES,
)
_HOW_TO_RESTORE = (
    "In FLEx: File > Project Management > Restore a Project, choose the new backup, and give the project a NEW name. "
    "Under its old name it would replace your project, and all work since the backup. The restored project is a "
    "separate copy: work in it reaches neither your original nor your Send/Receive partners."
)
FLEX_BACKUP = Advice(
    Message(
        f"{_HOW_TO_RESTORE} The suggestions show as FLEx's own guesses; approve one as you would any other.",
        remedies.TAKE_GUESSES_OUT,
    ),
    unit="wordform",
)
HOW_TO_TAKE_WORK_HOME = Message(
    f"{_HOW_TO_RESTORE} To bring the work into your own project instead, run igtassist's FlexTools module."
)
HOW_TO_MERGE_NOTES = Message(
    "In FLEx: back up, import the .notes.flextext file (File > Import > FLExText Interlinear), "
    "answer Yes to merging, and show the Note line (Tools > Configure > Interlinear). "
    "Do not import the filled export itself: that merge can change your analyses."
)
HOW_TO_IMPORT = Message(
    "In FLEx: back up, then import the .import.flextext file (File > Import > FLExText Interlinear; "
    "FLEx 9.2.3 or later). It comes in as a new text and changes none of yours; "
    "FLEx then offers its analyses in your own texts. Do not import the filled export itself."
)
