"""A visitor's words, made fit to stand inside a situation."""

import re
import unicodedata

from fly_core.hosts.files import HostFiles
from fly_core.hosts.words import QUESTION_END
from fly_core.support import limits
from fly_core.support.errors import InputError


def check_message(message: str) -> str:
    if not isinstance(message, str):
        raise InputError(f"a message is text, not {type(message).__name__}")
    if len(message) > limits.MESSAGE_CHARACTERS:
        raise InputError(f"a message has at most {limits.MESSAGE_CHARACTERS} characters, not {len(message):,}")
    return message


def as_text(message: str, host: HostFiles) -> str:
    """Return a message that cannot leave its line or its quotes, end the situation, or spell a special token."""
    text = unicodedata.normalize("NFKC", check_message(message)).replace('"', "'")
    text = "".join(" " if unicodedata.category(letter) in ("Cc", "Cs") else letter for letter in text)
    text = " ".join(text.split())[: limits.MESSAGE_CHARACTERS]
    added = host.tokenizer.added_tokens_decoder.values()
    spellings = [QUESTION_END, *(each.content for each in added if each.special or " " not in each.content)]
    return re.sub(f"(?={'|'.join(map(re.escape, spellings))})(\\S)", r"\1 ", text)
