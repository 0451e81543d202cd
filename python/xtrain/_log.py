"""Passes the program's messages on to the logger `xtrain`."""

import logging
import re
from collections.abc import Sequence

_logger = logging.getLogger("xtrain")
_WARNING = re.compile(r"(^|:\d+: )warning: ")


def log_messages(lines: Sequence[str]) -> None:
    # An indented line, such as a quotation from a config, belongs to the message before it.
    for message in filter(None, re.split(r"\n(?! )", "\n".join(lines))):
        level = logging.WARNING if _WARNING.search(message) else logging.INFO
        _logger.log(level, "%s", message.removeprefix("warning: "))
