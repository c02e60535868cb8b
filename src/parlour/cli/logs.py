"""The server's log, for people or as one JSON object a line."""

import json
import logging
import traceback
from datetime import UTC, datetime


class _Lines(logging.Formatter):
    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
        }
        if record.exc_info and record.exc_info[1] is not None:
            # An exception's own message could quote a secret.
            _, error, frames = record.exc_info
            line["traceback"] = "\n" + "".join(traceback.format_tb(frames)) + type(error).__name__
        return (
            json.dumps(line | {"logger": record.name}) if self._as_json else " ".join(line.values())
        )


def start_logging(log_format: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Lines(as_json=log_format == "json"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
