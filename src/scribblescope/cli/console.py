"""Text for a terminal."""

import re
import sys


def printable(text: str) -> str:
    """Show control characters in users' text, so that a terminal does not obey them."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda found: repr(found[0])[1:-1], text)


def say(message: str) -> None:
    """Write a message to standard error; standard output is for results."""
    print("\n".join(map(printable, message.split("\n"))), file=sys.stderr)
