"""The remedies that differ between the doors: the terminal has commands and options, and the app has buttons."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Button(NamedTuple):
    """A button beside a message. It acts on the message's file, if there is one."""

    label: str
    does: str  # one of the actions in the app's `static/actions.js`
    value: str = ""


@dataclass(frozen=True)
class Remedy:
    """What to do about a problem. The app says nothing where it has no way to do that."""

    terminal: str
    app: str = ""
    buttons: tuple[Button, ...] = ()

    def __str__(self) -> str:
        return self.terminal


_ADD_TEXTS = Button("Add glossed texts…", "add-texts")
_ADD_DICTIONARY = Button("Add a dictionary…", "add-dictionary")
_BY_HAND = Button("Start glossing by hand", "by-hand")
_ROLES = Button("Show what each tier holds", "roles")
_COPY = Button("Gloss a copy", "copy")
_REVIEW = Button("Review", "review")
_GLOSS_LANGUAGE = Button("Set the language of the glosses", "setting", "gloss-lang")
_LANGUAGE = Button("Set the language of the texts", "setting", "language")
_ENCODING = Button("Set the code page", "setting", "encoding")

# What to learn from.
FIND_GLOSSES = Remedy(
    "Pass glossed FLEx, ELAN or Toolbox files of the same language with --train PATH, or a lexicon with --lexicon. "
    "Or gloss the first sentences by hand with `igtassist review`.",
    "Gloss the first sentences yourself, or add glossed texts or a dictionary of the same language.",
    (_BY_HAND, _ADD_TEXTS, _ADD_DICTIONARY),
)
FIND_ITS_LANGUAGE = Remedy(
    "Pass glossed files of its language with --train PATH. If they are one language after all, say so with "
    "--language CODE.",
    "Add glossed texts of its language, or open it by itself to gloss it by hand. If they are one language after all, "
    "give its code.",
    (_ADD_TEXTS, _LANGUAGE),
)
USE_AS_DICTIONARY = Remedy("Pass it with --lexicon.", "To use it, open your texts and add it as a dictionary.")
USE_AS_TEXTS = Remedy("Pass it with --train.", "Add it as a glossed text.", (_ADD_TEXTS,))
ADD_BACKUP = Remedy(
    "Add a backup of the project with --train to tell them apart.",
    "Add a backup of the project as a glossed text to tell them apart.",
    (_ADD_TEXTS,),
)
NAME_IT = Remedy("Name it to have it read.", "Open it by itself to have it read.")
NAME_PLAIN_TEXT = Remedy(
    "Plain text is read only if you name its file.", "Plain text is read only if you open its file."
)
CHOOSE_GLOSS_LANGUAGE = Remedy(
    "Choose one of these with --gloss-lang, or leave the option out.",
    "Set one of these, or leave the setting empty.",
    (_GLOSS_LANGUAGE,),
)
TRAIN_FOR_GLOSS_LANGUAGE = Remedy(
    "Train another for that language, or leave --gloss-lang out.", "Leave that setting empty.", (_GLOSS_LANGUAGE,)
)
FILL_BY_ITSELF = Remedy(
    "Fill it in a run of its own, with no --gloss-lang, or first accept or reject its suggestions.",
    "Open it by itself, with no language of the glosses set, or first accept or take out its suggestions.",
)
USE_DEFAULT_ENGINE = Remedy("Leave --engine out to use it.", "Take the engine out of igtassist.toml to use it.")
LEAVE_ENCODER_OUT = Remedy("Leave --translation-encoder out.", "Take that out of igtassist.toml.")
USE_THE_CPU = Remedy("Use --device auto or --device cpu.", "Take the device out of igtassist.toml.")
TRAIN_A_MODEL = Remedy("Make one with `igtassist train`.", "Correct the model's path in igtassist.toml.")


def find_or_remove(key: str) -> Remedy:
    button = Button("Remove it from the project", "remove", key)
    return Remedy(f"Check the name, after --{key} or in igtassist.toml.", "Put it back, or remove it.", (button,))


# What to install.
_NO_TORCH = "There is no torch for Intel Macs, nor for a Python that was made for them."
_CUDA_BUILD = "On Windows, torch must be the CUDA build from pytorch.org, so install that one first."
NO_TORCH_FOR_INTEL_MACS = Remedy(_NO_TORCH, _NO_TORCH)
TAKE_THE_CUDA_BUILD = Remedy(_CUDA_BUILD, _CUDA_BUILD)
OR_THE_DEFAULT_ENGINE = Remedy(
    "To do without, use the default engine, and no --model that was trained with another.",
    "To do without, take that engine or model out of igtassist.toml.",
)
OR_NO_ENCODER = Remedy(
    "To do without, use no translation encoder, and no --model that was trained with one.",
    "To do without, take that encoder or model out of igtassist.toml.",
)
OR_THE_CPU = Remedy("To do without, use --device cpu.", "To do without, take the device out of igtassist.toml.")


def install(extra: str, command: str) -> Remedy:
    return Remedy(f"Add the extra “{extra}” with `{command}`.", f"Add the extra “{extra}” in a terminal: `{command}`.")


def install_with_pip(extra: str) -> Remedy:
    advice = (
        f"Nothing can be added to a download: install igtassist with pip and the extra “{extra}”, "
        "as docs/download.html in the download's folder describes."
    )
    return Remedy(advice, advice)


def joined(parts: Sequence[Remedy]) -> Remedy:
    """One remedy that says each of these in turn."""
    terminal = " ".join(part.terminal for part in parts)
    app = " ".join(part.app for part in parts if part.app)
    buttons = tuple(button for part in parts for button in part.buttons)
    return Remedy(terminal, app, buttons)


# How files are read.
MEND_OR_NAME_ENCODING = Remedy(
    "Correct that character or, if the whole file is in an older code page, name it with --encoding, such as "
    "--encoding cp1252.",
    "Correct that character or, if the whole file is in an older code page, set that.",
    (_ENCODING,),
)
NAME_TEXT_TIER = Remedy(
    "If it has one, name its tier with --tier text=NAME.", "If it has one, give its tier that role.", (_ROLES,)
)
NAME_TEXT_MARKER = Remedy(
    "Name their marker with --tier text=MARKER.",
    "If it has them under another marker, name that.",
    (Button("Name the marker…", "name-text"),),
)
NAME_TEXT_COLUMN = Remedy(
    "Head them “text”, “morphemes”, “gloss” and “translation”, or name one with --tier text=HEADING.",
    "Head them “text”, “morphemes”, “gloss” and “translation”, or name the one with the text.",
    (Button("Name the column…", "name-text"),),
)
CORRECT_TIER = Remedy("Correct that --tier.", "Choose the roles anew.", (_ROLES,))
EXPLAIN_ROLES = Remedy("`igtassist check --explain` shows how the file is read without that --tier.")
SETTLE_FIRST = Remedy(
    "Accept or reject those first, without --tier.", "Accept them or take them out first, with the roles as they were."
)
SEE_WHERE = Remedy("`igtassist check` shows where.", "The file's things to look at say where.")
CORRECT_SELECTION = Remedy("Correct --text or --speaker.", "Correct the text or the speaker in igtassist.toml.")


def _option(role: str, name: str) -> str:
    return f'--tier "{role}={name}"'


def _role_button(role: str, name: str) -> Button:
    label = f"Ignore {name}" if role == "ignore" else f"Read {name} as {role}"
    return Button(label, "role", f"{role}={name}")


def give_role(role: str, name: str, condition: str) -> Remedy:
    return Remedy(f"{condition}, say {_option(role, name)}.", f"{condition}, say that.", (_role_button(role, name),))


def give_role_or_ignore(name: str) -> Remedy:
    return Remedy(
        f"Give it a role with --tier, or say {_option('ignore', name)} if that is right.",
        "Give it a role, or have it ignored if that is right.",
        (_ROLES, _role_button("ignore", name)),
    )


def settle_roles(questions: Sequence[Sequence[tuple[str, str]]]) -> Remedy:
    """Each question has its answers: a role, and the name that may have it."""
    options = [" or ".join(_option(*answer) for answer in question) for question in questions]
    buttons = tuple(_role_button(*answer) for question in questions for answer in question)
    return Remedy(f"Settle it with {', and '.join(options)}.", "Say which is right.", buttons)


# Where files are written.
FILL_A_COPY = Remedy(
    "Have `igtassist suggest` write a copy with -o, as in -o story.eaf or -o story.xlsx.",
    "A copy of it can have suggestions.",
    (_COPY,),
)
FILL_NEW_TIERS = Remedy(
    "`igtassist suggest -o COPY.eaf` fills a copy with new tiers.", "A copy with new tiers can be filled.", (_COPY,)
)
FILL_A_BACKUP = Remedy(
    "Name a backup to `igtassist review` or `igtassist suggest` to get a new one, or export texts as FLExText.",
    "A new backup can have guesses. To review this one, open it by itself.",
    (Button("Write a backup with guesses", "copy"), Button("Open it by itself", "open")),
)
SEE_NEW_MORPHEMES = Remedy(
    "Press W in `igtassist review` to choose their entries.", "Press W in the review to choose their entries."
)
LEAVE_OUTPUT_OUT = Remedy("Other files are changed in place: leave -o out.")
CHOOSE_OUTPUT = Remedy("Choose another -o.")
CHOOSE_OUTPUT_OR_OVERWRITE = Remedy("Choose another -o, or pass --overwrite.")
CHOOSE_NAME_OR_OVERWRITE = Remedy("Choose another name, or pass --overwrite.")
CHOOSE_NAME_OR_UPDATE = Remedy("Choose another name, or pass --update or --overwrite.")
CHOOSE_NAME_OR_ADD = Remedy("Choose another name, add to it with --add-to, or pass --overwrite.")
MOVE_OR_CHOOSE_OUTPUT = Remedy("Move it out of that folder, or choose another -o.")
CHOOSE_FOLDER = Remedy("Have -o name a folder.")
CHOOSE_BACKUP_NAME = Remedy("Give -o another name that ends in .fwbackup.")
CHOOSE_LIFT_NAME = Remedy("Give --lift a new name.")
ALLOW_LOSSES = Remedy("Leave --strict out, or convert to json, which keeps everything.")
NAME_GOLD = Remedy("Pass the glossed file as --gold.")
NAME_ONE_FILE = Remedy("Give --gold and --pred one file each.")
TRY_AGAIN = Remedy("Run this again.", "Try again.")
WAIT_AND_TRY_AGAIN = Remedy("Let that one finish, and run this again.", "Let that one finish, and try again.")
CHOOSE_PORT = Remedy("Choose another with --port, or leave it out.")


def set_gloss_language(tag: str) -> Remedy:
    return Remedy(f"Pass --gloss-lang {tag}.", f"Set the language of the glosses to {tag}.", (_GLOSS_LANGUAGE,))


def mend_or_copy(mending: str) -> Remedy:
    return Remedy(f"{mending} Or: work on a copy, such as `igtassist suggest` writes with -o.", mending)


def choose_plugin_folder(program: str, folder: str) -> Remedy:
    button = Button("Install in a folder…", "plugin-folder", program)
    return Remedy(f"Name its “{folder}” folder with --dir.", f"Choose its folder “{folder}”.", (button,))


# What to do with suggestions.
REVIEW_OR_SETTLE = Remedy(
    "Or use `igtassist review` to go through them in your browser. `igtassist accept` keeps them; "
    "`igtassist reject` removes them.",
    "Or go through them here.",
    (_REVIEW,),
)
TAKE_BACK = Remedy("`igtassist undo` takes it back.", buttons=(Button("Undo…", "undo"),))
RENEW = Remedy("--refresh makes them anew.", buttons=(Button("Renew them", "refresh"),))
REPLACE_GUESSES = Remedy("--replace-guesses replaces them.")
LOWER_MIN_CONFIDENCE = Remedy("A lower --min-confidence fills more.", "That is set in igtassist.toml.")
EXPORT_FOR_FLEX = Remedy(
    "`igtassist convert FILE --to flex-import -o FOLDER` makes such a text.",
    buttons=(Button("Export a new FLEx text", "export", "flex-import"),),
)
TAKE_GUESSES_OUT = Remedy(
    "`igtassist reject` takes unused guesses out again.", "Open the new backup here to take unused guesses out again."
)
WITHDRAW_RESTORED = Remedy(
    "If you took them out on purpose, choose “Take them out again” in the review, or use `igtassist undo` after a "
    "command has written them.",
    "If you took them out on purpose, choose “Take them out again” in the review.",
)

# Merging.
NAME_ORIGINAL = Remedy(
    "Name the glossed file first, and after --into the ELAN file that it came from.",
    "Choose the ELAN file that the glossed text came from.",
)
NAME_ITS_TEXT = Remedy(
    "Check both names: the file after --into must be the one that the glossed text came from.",
    "Choose the glossed file that was made from it.",
)
CHOOSE_TEXT = Remedy("--text chooses one by its title.", "To use one of those, export it by itself.")
REPLACE_ANALYSES = Remedy(
    "--replace takes those of the glossed text.", buttons=(Button("Replace mine…", "merge-replacing"),)
)
MERGE_ALL_LINES = Remedy("--all-lines adds tiers for them.", "Add tiers for them in ELAN, and merge again.")

# Publishing.
CORRECT_CHOICE = Remedy("Correct --text or --speaker.", "Choose another text or speaker.")
CORRECT_SENTENCES = Remedy("Correct --sentences.", "Correct the field “Sentences”.")
CORRECT_LINES = Remedy("Correct --lines.")
MAKE_A_WEBSITE = Remedy("Pass --to html --join, or leave --title and --no-sound out.")
LEAVE_SOUND_OUT = Remedy(
    "Pass --no-sound to leave the sound out.", "Untick “Include the recordings” to leave them out."
)
EXPLAIN_LABELS = Remedy(
    "Explain them under [abbreviations] in igtassist.toml.",
    "Explain them in the list of labels, and then publish again.",
    (Button("Explain the labels", "revise"),),
)
FIND_MISALIGNED = Remedy("`igtassist check` lists them.", "The project screen lists them under each file.")
