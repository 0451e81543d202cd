"""Per-update timings in xtrain's JSON-lines log format, which the peers write too."""

import json
import time
from dataclasses import asdict, dataclass
from pathlib import Path


@dataclass(frozen=True)
class Update:
    step: int
    trg_tokens: int
    seconds: float
    sentences: int


def read_updates(path: Path) -> list[Update]:
    records = [json.loads(line) for line in path.read_text().splitlines()]
    return [
        Update(record["step"], record["trg_tokens"], record["seconds"], record.get("sentences", 0))
        for record in records
        if record["event"] == "report"
    ]


class UpdateLog:
    """Times updates and writes one record for each."""

    def __init__(self, path: Path) -> None:
        path.write_text("")
        self._path = path
        self._step = 0
        self._started = 0.0

    def start(self) -> None:
        """Starts an update; call it before turning the batch into tensors."""
        self._started = time.perf_counter()

    def finish(self, trg_tokens: int, sentences: int = 0) -> None:
        self._step += 1
        update = Update(self._step, trg_tokens, time.perf_counter() - self._started, sentences)
        with self._path.open("a") as file:
            print(json.dumps({"event": "report", **asdict(update)}), file=file)
