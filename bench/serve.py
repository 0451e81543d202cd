"""Loads `xtrain serve`: for its speed beside `xtrain predict`, or for long with faulty requests."""

import argparse
import html
import json
import random
import re
import select
import socket
import statistics
import struct
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from urllib.parse import urlencode

import command_line
from child import BenchError
from command_line import at_least, output_file, progress
from machine import cpu_model

PROGRAM = Path(__file__).resolve().parent.parent / "build/bin/xtrain"
PAIR = {"source": "xx", "target": "yy"}
FORM = "application/x-www-form-urlencoded"
REQUEST_LIMIT = 1 << 20  # The server's default.
PATIENCE = 120  # Seconds without any answer.
LENGTH = re.compile(rb"\r\nContent-Length: (\d+)")


@dataclass(slots=True)
class Request:
    kind: str
    data: bytes
    status: int | None = 200  # None if the client leaves without the answer.
    is_right: Callable[[bytes], bool] = bool
    resets: bool = False  # Whether it leaves with a reset, as a client that crashes does.


@dataclass(slots=True)
class Outcome:
    request: Request
    status: int | None = None
    body: bytes = b""
    seconds: float = 0

    def is_right(self) -> bool:
        if self.status != self.request.status:
            return False
        return self.status is None or self.request.is_right(self.body)

    def __str__(self) -> str:
        asked = f"{self.request.kind} request {self.request.data[:300]!r}"
        return f"{asked} got {self.status} {self.body[:300]!r}"


def post(path: str, body: bytes, kind: str = "application/json") -> bytes:
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: {kind}\r\n"
    return f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body


def post_json(path: str, **fields: object) -> bytes:
    return post(path, json.dumps(fields).encode())


def get(path: str, host: str = "localhost") -> bytes:
    return f"GET {path} HTTP/1.1\r\nHost: {host}\r\n\r\n".encode()


def translated_as(expected: object) -> Callable[[bytes], bool]:
    return lambda body: bool(json.loads(body) == {"translatedText": expected})


class Clients:
    """Keep-alive connections on one thread. Each sends a request when its last one is answered."""

    def __init__(self, port: int, count: int) -> None:
        self.port = port
        self.count = count
        self.poll = select.epoll()
        self.idle: list[socket.socket] = []
        self.busy: dict[int, tuple[socket.socket, Request, float, bytearray]] = {}

    def run(self, requests: Iterable[Request]) -> Iterator[Outcome]:
        for request in requests:
            while len(self.busy) >= self.count:
                yield from self.receive()
            self.send(request)
            if request.status is None:
                yield Outcome(request)
        while self.busy:
            yield from self.receive()
        while self.idle:
            self.idle.pop().close()
        self.poll.close()

    def connect(self) -> socket.socket:
        connection = socket.create_connection(("127.0.0.1", self.port))
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.poll.register(connection, select.EPOLLIN)
        return connection

    def send(self, request: Request) -> None:
        connection = self.idle.pop() if self.idle else self.connect()
        start = time.perf_counter()
        connection.sendall(request.data)
        if request.status is not None:
            self.busy[connection.fileno()] = (connection, request, start, bytearray())
            return
        if request.resets:
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        connection.close()

    def receive(self) -> Iterator[Outcome]:
        events = self.poll.poll(PATIENCE)
        if not events:
            raise BenchError(f"the server has answered nothing for {PATIENCE} s")
        for number, _ in events:
            if number not in self.busy:  # The server has closed an idle connection.
                (closed,) = (own for own in self.idle if own.fileno() == number)
                self.idle.remove(closed)
                closed.close()
            elif outcome := self.read(number):
                yield outcome

    def read(self, number: int) -> Outcome | None:
        connection, request, start, received = self.busy[number]
        try:
            more = connection.recv(1 << 16)
        except ConnectionError:
            more = b""
        received += more
        head, gap, body = bytes(received).partition(b"\r\n\r\n")
        length = LENGTH.search(head)
        is_whole = bool(gap and length and len(body) >= int(length[1]))
        if more and not is_whole:
            return None
        del self.busy[number]
        if is_whole and b"\r\nConnection: close" not in head:
            self.idle.append(connection)
        else:
            connection.close()
        status = int(head[9:12]) if is_whole else None
        return Outcome(request, status, body, time.perf_counter() - start)


def shared_options(args: argparse.Namespace) -> list[str]:
    threads = ["--threads", str(args.threads)] if args.threads else []
    return [*threads, "--precision", args.precision]


def predict(args: argparse.Namespace, model: Path, text: str, *options: str) -> list[str]:
    command = [args.program, "predict", model, *shared_options(args), *options]
    done = subprocess.run(command, input=text.encode(), capture_output=True)
    if done.returncode != 0:
        raise BenchError(f"xtrain predict failed: {done.stderr.decode(errors='replace')}")
    return done.stdout.decode().split("\n")[:-1]


def sentences_in(file: Path) -> list[str]:
    lines = [" ".join(line.split()) for line in file.read_text(encoding="utf-8").split("\n")]
    if not any(lines):
        raise BenchError(f"{file} has no text")
    return [line for line in lines if line]


def translations(args: argparse.Namespace, lines: list[str]) -> list[str]:
    return predict(args, args.model, "\n".join(lines) + "\n", "--document")


@contextmanager
def serving(args: argparse.Namespace, log: Path, *more: str) -> Iterator[tuple[int, int]]:
    """Gives the server's process id and port. It must end well, and have logged no error."""
    models = [f"xx-yy={args.model}", *more]
    command = [args.program, "serve", *models, "--port", "0", *shared_options(args)]
    with log.open("wb") as output, subprocess.Popen(command, stderr=output) as server:
        try:
            while not (found := re.search(r"Serving .*:(\d+)/\n", log.read_text())):
                if server.poll() is not None:
                    raise BenchError(f"xtrain serve failed: {log.read_text()}")
                time.sleep(0.05)
            yield server.pid, int(found[1])
            server.terminate()
            if server.wait() != 0 or "error" in log.read_text():
                raise BenchError(f"the server ended with {server.returncode}: {log.read_text()}")
        finally:
            server.kill()


@dataclass
class Report:
    machine: str = field(default_factory=cpu_model)
    rows: list[dict[str, float]] = field(default_factory=list)
    summary: list[str] = field(default_factory=list)
    kinds: dict[str, int] = field(default_factory=dict)
    wrong: int = 0

    def check(self, outcome: Outcome) -> None:
        self.kinds[outcome.request.kind] = self.kinds.get(outcome.request.kind, 0) + 1
        if not outcome.is_right():
            self.wrong += 1
            if self.wrong <= 5:
                progress(f"wrong: {outcome}")

    def add(self, row: dict[str, float]) -> None:
        if not self.rows:
            print("  ".join(f"{name:>10}" for name in row))
        cells = (
            f"{value:>{max(len(name), 10)},.{0 if isinstance(value, int) else 1}f}"
            for name, value in row.items()
        )
        print("  ".join(cells), flush=True)
        self.rows.append(row)

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=2) + "\n"

    def to_text(self) -> str:
        verdict = f"{self.wrong} of {sum(self.kinds.values()):,} requests got a wrong answer"
        return "\n".join(["", self.machine, *self.summary, verdict])


def speed(args: argparse.Namespace, scratch: Path) -> Report:
    lines = sentences_in(args.text)
    requests = [
        Request("good", post_json("/translate", q=line, **PAIR), 200, translated_as(expected))
        for line, expected in zip(lines, translations(args, lines), strict=True)
    ]
    whole, empty = scratch / "whole", scratch / "empty"
    whole.write_text("\n".join(lines) + "\n", encoding="utf-8")
    empty.touch()

    def seconds_for(file: Path) -> float:
        start = time.perf_counter()
        predict(args, args.model, "", "-i", str(file))
        return time.perf_counter() - start

    report = Report()
    with serving(args, scratch / "log") as (_, port):
        list(Clients(port, args.clients).run(requests[: 2 * args.clients]))
        for _ in range(args.rounds):
            batch = seconds_for(whole) - seconds_for(empty)
            if batch <= 0:
                raise BenchError(f"{args.text} is too short to be timed")
            start, own_start = time.perf_counter(), time.process_time()
            outcomes = list(Clients(port, args.clients).run(requests))
            served, own = time.perf_counter() - start, time.process_time() - own_start
            for outcome in outcomes:
                report.check(outcome)
            waits = sorted(1000 * outcome.seconds for outcome in outcomes)
            report.add(
                {
                    "predict/s": len(lines) / batch,
                    "served/s": len(lines) / served,
                    "ratio %": 100 * batch / served,
                    **{f"p{rank} ms": waits[len(waits) * rank // 100] for rank in (50, 95, 99)},
                    "clients' CPU %": 100 * own / served,
                }
            )
    ratio = statistics.median(row["ratio %"] for row in report.rows)
    report.summary.append(f"{args.clients} clients get {ratio:.0f}% of batch speed, as a median")
    return report


class Mix:
    """Makes the requests of a soak. Each good translation carries a mark of its own."""

    def __init__(self, args: argparse.Namespace) -> None:
        self.random = random.Random(args.seed)
        self.lines = sentences_in(args.text)[:2000]
        self.translations = dict(zip(self.lines, translations(args, self.lines), strict=True))
        self.annotations: dict[str, str] = {}
        if args.annotator:
            results = predict(args, args.annotator, "\n\n".join(self.lines) + "\n", "--json")
            for line, result in zip(self.lines, results, strict=True):
                self.annotations[line] = without_ids(json.loads(result)["conllu"])

    def __next__(self) -> Request:
        makers = [self.good, self.malformed, self.oversized, self.abandoned]
        return self.random.choices(makers, [80, 10, 2, 8])[0]()

    def document(self, count: int) -> tuple[str, str]:
        """A text and its translation. The first line has no letters, so it is copied."""
        mark = "".join(self.random.choices("=~^%", k=16))
        lines = self.random.choices(self.lines, k=count)
        return "\n".join([mark, *lines]), "\n".join(
            [mark, *map(self.translations.__getitem__, lines)]
        )

    def good(self) -> Request:
        text, expected = self.document(self.random.choice([1] * 9 + [4]))
        fields = {"q": text, **PAIR}
        is_right = translated_as(expected)
        match self.random.randrange(10):
            case 0 | 1:
                data = post("/translate", urlencode(fields).encode(), FORM)
            case 2:
                edge = "--edge-of-part"
                head = f"{edge}\r\nContent-Disposition: form-data; name="
                parts = "".join(f'{head}"{name}"\r\n\r\n{own}\r\n' for name, own in fields.items())
                kind = f"multipart/form-data; boundary={edge[2:]}"
                data = post("/translate", f"{parts}{edge}--\r\n".encode(), kind)
            case 3:
                data = post_json("/translate", q=text.split("\n"), **PAIR)
                is_right = translated_as(expected.split("\n"))
            case 4:
                return self.good_html(text, expected)
            case 5:
                return self.good_prediction(text, expected)
            case 6 if self.annotations:
                return self.good_annotation()
            case 7 if self.random.random() < 0.3:
                path, word = self.random.choice(
                    [("/health", b"ok"), ("/languages", b"xx"), ("/models", b"default_model")]
                )
                return Request("good", get(path), 200, lambda body: word in body)
            case _:
                data = post_json("/translate", **fields)
        return Request("good", data, 200, is_right)

    def good_html(self, text: str, expected: str) -> Request:
        page = "".join(f"<p>{html.escape(line)}</p>" for line in text.split("\n"))
        wanted = "".join(f"<p>{line}</p>" for line in expected.split("\n"))
        data = post_json("/translate", q=page, format="html", **PAIR)
        return Request(
            "good",
            data,
            200,
            lambda body: html.unescape(json.loads(body)["translatedText"]) == wanted,
        )

    def good_prediction(self, text: str, expected: str) -> Request:
        def is_right(body: bytes) -> bool:
            results = json.loads(body)["results"]
            return [(own["source"], own["text"]) for own in results] == [(text, expected)]

        return Request("good", post_json("/predict", model="xx-yy", inputs=[text]), 200, is_right)

    def good_annotation(self) -> Request:
        line = self.random.choice(self.lines)
        fields = {"data": line, "tokenizer": "", "tagger": "", "parser": ""}
        data = post("/process", urlencode(fields).encode(), FORM)
        expected = self.annotations[line]
        return Request(
            "good", data, 200, lambda body: without_ids(json.loads(body)["result"]) == expected
        )

    def malformed(self) -> Request:
        line = self.random.choice(self.lines)
        faults: list[tuple[int, Callable[[], bytes]]] = [
            (400, lambda: post("/translate", json.dumps({"q": line, **PAIR}).encode()[:-3])),
            (400, lambda: post("/translate", b"source=xx&target=yy&q=%FF%FE", FORM)),
            (400, lambda: post("/predict", b'{"inputs":' + b"[" * 5000)),
            (400, lambda: post("/predict", b"{" + self.random.randbytes(200))),
            (400, lambda: post_json("/translate", q=line)),
            (400, lambda: post_json("/translate", q=[line, 1], **PAIR)),
            (400, lambda: post_json("/translate", q="<b>" * 3000, format="html", **PAIR)),
            # Only the model refuses this one, so it fails a batch that good ones share.
            (400, lambda: post_json("/translate", q="a\0b", **PAIR)),
            (400, lambda: post_json("/process", data="1\tshort\n", tagger="")),
            (400, lambda: b"no request at all\r\n\r\n"),
            (403, lambda: get("/health", host="other.example")),
            (404, lambda: post_json("/predict", model="none", inputs=[line])),
            (404, lambda: get("/none")),
        ]
        status, make = self.random.choice(faults)
        return Request("malformed", make(), status)

    def oversized(self) -> Request:
        if self.random.random() < 0.3:
            return Request("oversized", get("/process?data=" + "a" * 10_000), 414)
        path = self.random.choice(["/translate", "/predict", "/process"])
        data = post(path, b" " * self.random.randint(REQUEST_LIMIT + 1, 2 * REQUEST_LIMIT))
        return Request("oversized", self.random.choice([data, data[:1000]]), 413)

    def abandoned(self) -> Request:
        text, _ = self.document(self.random.choice([1] * 19 + [100]))
        data = post_json("/translate", q=text, **PAIR)
        sent = self.random.choice([data, data[: self.random.randrange(len(data))]])
        return Request("abandoned", sent, None, resets=self.random.random() < 0.5)


def without_ids(conllu: str) -> str:
    """The command numbers sentences through the file, and the server within a request."""
    return re.sub(r"(?m)^# sent_id = .*\n", "", conllu)


def resources(pid: int) -> dict[str, float]:
    folder = Path(f"/proc/{pid}")
    status = dict(re.findall(r"(\w+):\s+(\d+)", (folder / "status").read_text()))
    if "VmRSS" not in status:
        raise BenchError("the server has ended")
    return {
        "memory MB": int(status["VmRSS"]) / 1024,
        "threads": int(status["Threads"]),
        "open files": len(list((folder / "fd").iterdir())),
    }


def soak(args: argparse.Namespace, scratch: Path) -> Report:
    mix = Mix(args)
    tenths = {args.requests * tenth // 10 for tenth in range(1, 11)}
    annotator = [f"annotator={args.annotator}"] if args.annotator else []
    report = Report()
    with serving(args, scratch / "log", *annotator) as (pid, port):
        start = time.perf_counter()
        outcomes = Clients(port, args.clients).run(next(mix) for _ in range(args.requests))
        for done, outcome in enumerate(outcomes, 1):
            report.check(outcome)
            if done in tenths:
                seconds = time.perf_counter() - start
                row = {"requests": done, "seconds": seconds, "wrong": report.wrong}
                report.add(row | resources(pid))
    kinds = Counter(report.kinds).most_common()
    growth = report.rows[-1]["memory MB"] - report.rows[4]["memory MB"]
    report.summary += [
        ", ".join(f"{count:,} {kind}" for kind, count in kinds),
        f"Resident memory changed by {growth:+.1f} MB in the second half",
    ]
    return report


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench serve", description=__doc__)
    modes = parser.add_subparsers(required=True)
    timed = modes.add_parser("speed", help="single sentences from many clients, beside a file")
    timed.set_defaults(benchmark=speed)
    timed.add_argument("--rounds", type=at_least(1), default=3, metavar="N", help="default: 3")
    mixed = modes.add_parser("soak", help="good, malformed, oversized and abandoned requests")
    mixed.set_defaults(benchmark=soak)
    add = mixed.add_argument
    add("--requests", type=at_least(10), default=100_000, metavar="N", help="default: 100,000")
    add("--seed", type=int, default=1, help="default: 1")
    add("--annotator", type=Path, metavar="MODEL", help="a whole pipeline, to load /process too")
    for mode in timed, mixed:
        add = mode.add_argument
        add("model", type=Path, metavar="MODEL", help="a translator")
        add("text", type=Path, metavar="TEXT", help="a sentence on each line")
        add("--clients", type=at_least(1), default=32, metavar="N", help="default: 32")
        add("--threads", type=at_least(1), metavar="N", help="default: as xtrain chooses")
        add("--precision", choices=["float32", "int8"], default="float32")
        add("--program", type=Path, default=PROGRAM, help="default: build/bin/xtrain")
        add("--json", type=output_file, metavar="FILE", help="also write every measurement here")
    return parser.parse_args()


def is_faultless(report: Report) -> bool:
    return report.wrong == 0


if __name__ == "__main__":
    arguments = parse_arguments()
    sys.exit(command_line.run(arguments.benchmark, arguments, is_faultless))
