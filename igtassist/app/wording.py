"""Messages name the commands' options. The app's users have buttons in their place."""

import re

_ADD_TEXTS, _ROLES = "“Add glossed texts”", "“What each tier holds”"
_INSTEAD = {
    r"Pass glossed (?:FLEx, ELAN or Toolbox )?files of (the same|its) language with --train PATH": (
        rf"Use {_ADD_TEXTS} to add some of \1 language"
    ),
    r", or a lexicon with --lexicon": ", or “Add a dictionary”",
    r"Pass it with --lexicon": "Open a text, and use “Add a dictionary” for this file",
    r"with --train to": f"with {_ADD_TEXTS} to",
    r"say so with --language CODE": "type its code under “Settings”",
    r"Choose one of these with --gloss-lang, or leave the option out": "Change that under “Settings”",
    r"with no --gloss-lang": "with no language of glosses set",
    r"with --encoding(, such as --encoding cp1252)?": "under “Settings”",
    r"Settle it with --tier .*": f"Settle it under {_ROLES}.",
    r"Give it a role with --tier, or say .*": f"Give it a role under {_ROLES}, or choose “ignore” there",
    r"with --tier text=[A-Z]+": f"under {_ROLES}",
    r"other --tier options": "other roles for its tiers",
    r"--tier ([\w-]+)=(.*) cannot be honoured": r"\2 cannot have the role “\1”",
    r"`igtassist suggest -o COPY.eaf` fills": "“Gloss a copy” makes",
    r"Have `igtassist suggest` write a copy with -o.*": "Use “Gloss a copy”.",
    r"Name a backup to `igtassist suggest` to get": "Use “Write a backup with guesses” to get",
    r"`igtassist convert FILE --to flex-import -o FOLDER`": "Export as “New FLEx text”, which",
    r"`igtassist reject` takes": "Opened here, “Take suggestions out” takes",
    r"`igtassist check`": "the project screen",
    r"; --(refresh|replace-guesses) [^.]*": "",
    r"below --min-confidence": "below the lowest confidence that is set",
    r"Name its `(\w+)` folder with --dir": r"Choose its folder “\1”",
    r"Run this again": "Try again",
    # Any other sentence that names a command or an option has no use here.
    r"(?:^|(?<=[.]) )(?:(?![.] ).)*?(?:`igtassist | --[a-z]{3}| -o\b)(?:(?![.] ).)*[.]?": "",
}


def for_the_app(message: str) -> str:
    for pattern, words in _INSTEAD.items() if re.search(r"--[a-z]|`igtassist| -o\b|Run this", message) else ():
        message = re.sub(pattern, words, message.strip("\n"))
    return message.strip("\n")
