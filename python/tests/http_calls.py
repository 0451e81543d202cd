"""Requests to a server that a test has started."""

import http.client
import json
import socket
from contextlib import closing
from dataclasses import dataclass
from urllib.parse import urlencode, urlsplit

PAIR = {"source": "de", "target": "en"}
PATIENCE = 120  # Seconds. It only keeps a broken server from hanging the tests.


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    text: str

    def json(self, status=200):
        assert self.status == status, self.text
        assert self.headers["Content-Type"] == "application/json"
        return json.loads(self.text)


def model(fixtures, name):
    return fixtures / name / "out" / "tiny.mod"


def connection_to(server):
    return http.client.HTTPConnection(urlsplit(server.url).netloc, timeout=PATIENCE)


def reply_of(response):
    return Reply(response.status, response.headers, response.read().decode())


def send(server, method, path, body=None, headers=None):
    with closing(connection_to(server)) as connection:
        connection.request(method, path, body, headers or {})
        return reply_of(connection.getresponse())


def get(server, path, headers=None, **fields):
    return send(server, "GET", f"{path}?{urlencode(fields)}" if fields else path, None, headers)


def post(server, path, headers=None, **fields):
    headers = {"Content-Type": "application/json", **(headers or {})}
    return send(server, "POST", path, json.dumps(fields).encode(), headers)


def post_form(server, path, **fields):
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    return send(server, "POST", path, urlencode(fields), headers)


def post_multipart(server, path, **fields):
    """Sends `data` and `q` as files, as `curl -F data=@file` does."""
    body = ""
    for name, value in fields.items():
        file = '; filename="text.txt"' if name in ("data", "q") else ""
        body += f'--edge\r\nContent-Disposition: form-data; name="{name}"{file}\r\n\r\n{value}\r\n'
    headers = {"Content-Type": "multipart/form-data; boundary=edge"}
    return send(server, "POST", path, f"{body}--edge--\r\n".encode(), headers)


def post_in_url(server, path, **fields):
    return send(server, "POST", f"{path}?{urlencode(fields)}")


ENCODINGS = [post, post_form, post_multipart, post_in_url]


def translate(server, q, **fields):
    return post(server, "/translate", q=q, **PAIR | fields).json()["translatedText"]


def open_socket(server):
    address = urlsplit(server.url)
    return socket.create_connection((address.hostname, address.port), PATIENCE)


def head_of_post(path, length, *more):
    lines = [f"POST {path} HTTP/1.1", "Host: localhost", f"Content-Length: {length}", *more]
    return "\r\n".join([*lines, "", ""]).encode()


def read_reply(own):
    response = http.client.HTTPResponse(own)
    response.begin()
    return reply_of(response)
