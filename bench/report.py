"""Sums up the rounds, as a Markdown table or as JSON."""

import json
import statistics
from dataclasses import asdict, dataclass

from runner import Measurement


@dataclass(frozen=True)
class Summary:
    """One trainer over all rounds."""

    trg_tokens_per_s: float
    slowest: float
    fastest: float
    peak_bytes: int
    xtrain_ratio: float | None
    sgemm_share: float


@dataclass(frozen=True)
class Report:
    workload: str
    cpu: str
    versions: dict[str, str]
    threads: int
    warmup: int
    updates: int
    flops_per_trg_token: float
    sgemm_flops_per_s: list[float]
    rounds: dict[str, list[Measurement]]

    def summary(self, trainer: str) -> Summary:
        speeds = self._speeds(trainer)
        speed = statistics.median(speeds)
        xtrain_speeds = self._speeds("xtrain")
        return Summary(
            trg_tokens_per_s=speed,
            slowest=min(speeds),
            fastest=max(speeds),
            peak_bytes=max(measurement.peak_bytes for measurement in self.rounds[trainer]),
            xtrain_ratio=statistics.median(xtrain_speeds) / speed if xtrain_speeds else None,
            # The best round's, since a disturbed yardstick would flatter everyone.
            sgemm_share=speed * self.flops_per_trg_token / max(self.sgemm_flops_per_s),
        )

    def to_json(self) -> str:
        summaries = {trainer: asdict(self.summary(trainer)) for trainer in self.rounds}
        return json.dumps({"summary": summaries, **asdict(self)}, indent=2) + "\n"

    def to_text(self) -> str:
        header = ["Trainer", "Target tokens/s", "Range", "Peak MiB", "xtrain is", "Share of SGEMM"]
        sgemm = [flops / 1e9 for flops in self.sgemm_flops_per_s]
        lines = [
            *table([header, *map(self._row, self.rounds)]),
            "",
            f"Workload {self.workload.upper()}: "
            f"{self.flops_per_trg_token / 1e6:.1f} MFLOP per target token",
            f"Rounds: {len(sgemm)}; updates in each: {self.warmup} to warm up, "
            f"{self.updates} timed; threads: {self.threads}",
            f"SGEMM: {max(sgemm):.0f} GFLOP/s in the best round, {min(sgemm):.0f} in the worst",
            f"CPU: {self.cpu}",
            "Versions: " + ", ".join(f"{name} {value}" for name, value in self.versions.items()),
        ]
        return "\n".join(lines)

    def _speeds(self, trainer: str) -> list[float]:
        return [measurement.trg_tokens_per_s for measurement in self.rounds.get(trainer, [])]

    def _row(self, trainer: str) -> list[str]:
        summary = self.summary(trainer)
        return [
            trainer,
            f"{summary.trg_tokens_per_s:,.0f}",
            f"{summary.slowest:,.0f}-{summary.fastest:,.0f}",
            f"{summary.peak_bytes / 2**20:,.0f}",
            "-" if summary.xtrain_ratio is None else f"{summary.xtrain_ratio:.2f}x",
            f"{summary.sgemm_share:.0%}",
        ]


def table(rows: list[list[str]]) -> list[str]:
    """Aligns the first column left and the rest right; the first row is the header."""
    first, *rest = (max(map(len, column)) for column in zip(*rows, strict=True))
    rule = ["-" * first, *(":".rjust(width, "-") for width in rest)]
    return [
        "| " + " | ".join([row[0].ljust(first), *map(str.rjust, row[1:], rest)]) + " |"
        for row in (rows[0], rule, *rows[1:])
    ]
