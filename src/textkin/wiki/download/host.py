"""Talking to a dump host by its rules: one connection, a named client, and a pause when asked for one."""

import re
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from email.utils import mktime_tz, parsedate_tz
from http import HTTPStatus
from importlib.metadata import version
from pathlib import Path

import httpx2

from textkin import parallel
from textkin.errors import TextkinError

ATTEMPTS = 6
_LONGEST_WAIT = 3600
_TIMEOUT = 60
_TRANSIENT = {HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS, *range(500, 600)}
_RESUME = "Run the same command later, and it will resume."


class Host:
    """A polite HTTP client. Its methods return None for a file that the host does not have."""

    def __init__(self, client: httpx2.Client) -> None:
        self._client = client

    def text(self, url: str) -> str | None:
        """Fetch a small file."""
        response = self._request("GET", url, whole=True)
        return None if response is None else response.text

    def describe(self, url: str) -> tuple[int, str] | None:
        """Return a file's size, and a stamp that changes when the file does."""
        response = self._request("HEAD", url, whole=True)
        if response is None:
            return None
        size = response.headers.get("Content-Length", "")
        if not size.isdecimal():
            raise TextkinError(f"the host does not state the size of {url}. Try another --mirror.")
        return int(size), response.headers.get("ETag") or response.headers.get("Last-Modified", "")

    def complete(self, url: str, path: Path, size: int, advance: parallel.Advance) -> None:
        """Add to `path` until it has `size` bytes. Only attempts that get no further count as failures."""
        path.touch()
        failures = furthest = 0
        while (start := path.stat().st_size) < size:
            if start > furthest:
                failures, furthest = 0, start
            if failures == ATTEMPTS:
                raise TextkinError(f"the connection to {url} keeps breaking. {_RESUME}")
            if failures:
                _pause(2 ** (failures - 1))
            failures += 1
            self._append(url, path, start, size, advance)

    def _append(self, url: str, path: Path, start: int, size: int, advance: parallel.Advance) -> None:
        response = self._request("GET", url, whole=False, headers={"Range": f"bytes={start}-"} if start else {})
        if response is None:
            raise TextkinError(f"{url} is gone. Run the same command again to fetch the newest dump.")
        with closing(response), path.open("ab") as file:
            sent = re.match(r"bytes (\d+)-", response.headers.get("Content-Range", ""))
            position = int(sent[1]) if sent else 0  # a host may ignore the range, and send everything
            if position > start:
                raise TextkinError(f"the host sent the wrong part of {url}. Try another --mirror.")
            file.truncate(position)
            advance(position - start)
            try:
                for chunk in response.iter_raw():
                    position += file.write(chunk)
                    advance(len(chunk))
                    if position > size:
                        return
            except httpx2.TransportError:
                return  # what arrived is kept

    def _request(
        self, method: str, url: str, whole: bool, headers: dict[str, str] | None = None
    ) -> httpx2.Response | None:
        for attempt in range(1, ATTEMPTS + 1):
            wait = 2.0 ** (attempt - 1)
            try:
                response = self._client.send(self._client.build_request(method, url, headers=headers), stream=not whole)
            except httpx2.InvalidURL as error:
                raise TextkinError(f"{url} is not an address ({error}). Check --mirror.") from error
            except httpx2.RequestError as error:
                problem = str(error).rstrip(".") or type(error).__name__
            else:
                if response.is_success:
                    return response
                response.close()
                if response.status_code in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
                    return None
                problem = f"HTTP {response.status_code} {response.reason_phrase}"
                if response.status_code not in _TRANSIENT:
                    raise TextkinError(
                        f"{url} was refused: {problem}. Name yourself with --contact, or use a --mirror."
                    )
                wait = max(wait, _seconds_asked(response.headers.get("Retry-After", "")))
                if wait > _LONGEST_WAIT:
                    raise TextkinError(f"the host of {url} asks for a pause of {wait / 3600:.1f} hours. {_RESUME}")
            if attempt < ATTEMPTS:
                _pause(wait)
        raise TextkinError(f"cannot fetch {url}: {problem}. {_RESUME}")


@contextmanager
def connect(contact: str | None = None) -> Iterator[Host]:
    """Open a client. Wikimedia asks for a way to reach whoever runs it, which `contact` gives."""
    if contact and not (contact.isascii() and contact.isprintable()):
        raise TextkinError(f"{contact!r} cannot be sent to a host. Give --contact a mail or web address in ASCII.")
    agent = f"textkin/{version('textkin')} ({contact or 'Wikipedia dump downloader'})"
    # Sizes, ranges and checksums are those of the file itself, so it must not be compressed again on the way.
    headers = {"User-Agent": agent, "Accept-Encoding": "identity"}
    with httpx2.Client(headers=headers, timeout=_TIMEOUT, follow_redirects=True) as client:
        yield Host(client)


def _seconds_asked(retry_after: str) -> float:
    if retry_after.isdecimal():
        return float(retry_after)
    date = parsedate_tz(retry_after)
    return mktime_tz(date) - time.time() if date else 0


def _pause(seconds: float) -> None:
    with parallel.progress(f"Waiting {seconds:.0f} s for the host"):
        time.sleep(seconds)
