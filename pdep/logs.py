"""Log lines, without the secrets that an address or a library's message may hold."""

import logging
import re

_SECRET = re.compile(r"(?<=/sign-in/)[\w-]{20,}|(?<=://)[^/\s:@]*:[^/\s]+(?=@)")


class Formatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        return _SECRET.sub("…", super().format(record))
