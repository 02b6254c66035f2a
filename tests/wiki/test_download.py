import hashlib
import io
import json
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from textkin.cli.main import main
from textkin.wiki.folders import LIST_NAME
from textkin.wiki.importing import import_wiki

BODY = b'{"title": "Tea", "text": "A drink."}\n' * 20
SUM = hashlib.sha256(BODY).hexdigest()
ROOT = "/other/mediawiki_content_current/enwiki/"
XML = f"{ROOT}2026-01-01/xml/bzip2/"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.server.files.get(self.path.partition("?")[0])
        fetching = self.command == "GET" and body == BODY
        fault = self.server.faults.pop(0) if fetching and self.server.faults else None
        if body is None or fault == 429:
            self.send_response(fault or 404)
            self.send_header("Retry-After", "17")
            self.end_headers()
            return
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if self.server.honours_range else 0
        self.server.starts += [start] * fetching
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(body) - start))
        if start:
            self.send_header("Content-Range", f"bytes {start}-{len(body) - 1}/{len(body)}")
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[start : start + 100 if fault == "cut" else None])

    do_HEAD = do_GET

    def log_message(self, *arguments):
        self.server.agents.add(self.headers["User-Agent"])


@pytest.fixture
def host(tmp_path, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.faults, server.starts, server.pauses, server.agents = [], [], [], set()
        server.honours_range = True
        server.files = {
            ROOT: b'<a href="2026-01-01/"><a href="2026-02-01/">',
            f"{XML}SHA256SUMS": f"{SUM}  part.xml.bz2\n".encode(),
            f"{XML}part.xml.bz2": BODY,
        }
        command = ["wiki", "download", "-o", str(tmp_path / "d"), "--mirror", f"http://127.0.0.1:{server.server_port}"]
        server.download = lambda *flags, source="wikimedia-xml", lang="en": main(
            [*command, lang, "--source", source, *flags]
        )
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr("textkin.wiki.download.host._pause", server.pauses.append)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_it_states_the_size_and_asks(host, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("n\n"))
    assert host.download() == 1
    assert f"{len(BODY)} B to fetch" in capsys.readouterr().out
    assert not (tmp_path / "d").exists()


def test_it_waits_when_told_and_resumes_when_cut(host, tmp_path):
    host.faults = [429, "cut", "cut"]
    assert host.download("--yes") == 0
    assert (host.pauses, host.starts) == ([17], [0, 100, 200])
    assert all(agent.startswith("textkin/") for agent in host.agents)
    assert import_wiki([tmp_path / "d"], tmp_path / "wiki").wiki.titles([0]) == ["Tea"]


def test_a_later_run_resumes(host, tmp_path, capsys):
    host.faults = ["cut", *[429] * 6]
    assert host.download("--yes") == 1
    assert main(["wiki", "import", str(tmp_path / "d"), "-o", str(tmp_path / "wiki")]) == 1
    assert "not fully downloaded" in capsys.readouterr().err
    assert host.download("--yes") == host.download() == 0
    assert host.starts == [0, 100]


def test_a_host_that_ignores_range_is_read_from_the_start(host, tmp_path):
    host.honours_range, host.faults = False, ["cut", "cut"]
    assert host.download("--yes") == 0
    assert host.starts == [0, 0, 0]
    assert (tmp_path / "d" / "part.xml.bz2").read_bytes() == BODY


def test_a_host_that_ignores_range_and_always_cuts_is_given_up(host, tmp_path, capsys):
    host.honours_range, host.faults = False, ["cut"] * 20
    assert host.download("--yes") == 1
    assert "keeps breaking" in capsys.readouterr().err
    assert not (tmp_path / "d" / "part.xml.bz2").exists()


def test_a_damaged_file_of_the_right_size_counts_as_missing(host, tmp_path, monkeypatch, capsys):
    assert host.download("--yes") == 0
    (tmp_path / "d" / "part.xml.bz2").write_bytes(BODY.upper())
    capsys.readouterr()
    monkeypatch.setattr("sys.stdin", io.StringIO("n\n"))
    assert host.download() == 1
    assert f"{len(BODY)} B to fetch" in capsys.readouterr().out
    assert host.download("--yes") == 0
    assert (tmp_path / "d" / "part.xml.bz2").read_bytes() == BODY


@pytest.mark.parametrize(
    ("line", "message"), [(f"{'0' * 64}  part.xml.bz2", "checksum"), (f"{SUM}  ../part.xml.bz2", "plain file name")]
)
def test_a_wrong_checksum_or_name_leaves_no_file(host, tmp_path, capsys, line, message):
    host.files[f"{XML}SHA256SUMS"] = line.encode()
    assert host.download("--yes") == 1
    assert message in capsys.readouterr().err
    assert not list(tmp_path.rglob("part*"))


def test_cirrus_takes_the_newest_complete_dump(host, tmp_path):
    root = "/other/cirrus_search_index/"
    host.files[root] = b'<a href="20260104/"><a href="20260111/">'
    for date, marker in (("20260104", '<a href="_SUCCESS">'), ("20260111", "")):
        folder, name = f"{root}{date}/index_name=enwiki_content/", f"enwiki_content-{date}-00000.json.bz2"
        host.files |= {folder: f'{marker}<a href="{name}">'.encode(), folder + name: BODY}
    assert host.download("--yes", source="wikimedia") == 0
    assert [file.name for file in tmp_path.rglob("*.bz2")] == ["enwiki_content-20260104-00000.json.bz2"]


def test_dbpedia_has_checksums_from_the_databus(host, capsys):
    paths = [
        "/repo/dbpedia/text/short-abstracts/2022.12.01/short-abstracts_lang=en.ttl.bzip2",
        "/repo/dbpedia/generic/categories/2022.12.01/categories_lang=en_articles.ttl.bz2",
    ]
    rows = [{"url": {"value": path}, "sum": {"value": SUM}} for path in paths]
    host.files |= dict.fromkeys(paths, BODY) | {"/sparql": json.dumps({"results": {"bindings": rows}}).encode()}
    assert host.download("--yes", source="dbpedia") == 0
    assert capsys.readouterr().out.count("published") == 2


def listed(tmp_path, lang):
    """The files that an import would take, all of which must be there."""
    names = json.loads((tmp_path / "d" / LIST_NAME).read_text())[lang]
    assert all((tmp_path / "d" / name).read_bytes() == BODY for name in names)
    return names


@pytest.fixture
def german(host):
    root = "/other/cirrus_search_index/"
    folder, name = f"{root}20260104/index_name=dewiki_content/", "dewiki_content-20260104-00000.json.bz2"
    host.files |= {root: b'<a href="20260104/">', folder: f'<a href="_SUCCESS"><a href="{name}">'.encode()}
    host.files[folder + name] = BODY
    return partial(host.download, "--yes", source="wikimedia", lang="de")


@pytest.mark.parametrize("dated", [True, False])
def test_cirrus_comes_with_the_category_graph_and_language_links(host, german, tmp_path, capsys, dated):
    folder = "20260103" if dated else "latest"
    graph, links = "dewiki-20260103-categories.ttl.gz", f"dewiki-{folder}-langlinks.sql.gz"
    host.files |= {
        f"/other/categoriesrdf/{folder}/": f'<a href="{graph}"><a href="enwiki-20260103-categories.ttl.gz">'.encode(),
        f"/other/categoriesrdf/{folder}/{graph}": BODY,
        f"/dewiki/{folder}/{links}": BODY,
    }
    if dated:
        host.files["/other/categoriesrdf/lastdump/dewiki-categories.last"] = b"20260103\n"
        host.files["/dewiki/latest/dewiki-latest-sha1sums.txt"] = f"{hashlib.sha1(BODY).hexdigest()}  {links}".encode()
    assert german() == 0
    assert listed(tmp_path, "de")[1:] == [graph, links]
    assert capsys.readouterr().out.count("published") == dated


def test_a_missing_category_graph_and_language_links_are_noted(german, tmp_path, capsys):
    assert german() == 0
    assert len(listed(tmp_path, "de")) == 1
    notes = capsys.readouterr().err
    assert "no category graph" in notes
    assert "no language links" in notes


def test_dbpedia_full_adds_full_texts(host, tmp_path, capsys):
    paths = [
        "text/long-abstracts/2022.12.01/long-abstracts_lang=de.ttl.bz2",
        "generic/categories/2022.12.01/categories_lang=de_articles.ttl.bz2",
        "generic/categories/2022.12.01/categories_lang=de_skos.ttl.bz2",
        "generic/redirects/2022.12.01/redirects_lang=de_transitive.ttl.bz2",
        "generic/interlanguage-links/2016.10.01/interlanguage-links_lang=de.ttl.bz2",
    ]
    names = {path.rpartition("/")[2] for path in paths}
    host.files |= {f"/repo/dbpedia/{path}": BODY for path in paths}
    assert host.download("--yes", source="dbpedia-full", lang="de") == 1
    assert "nif-context" in capsys.readouterr().err

    host.files["/repo/dbpedia/text/nif-context/2020.07.01/nif-context_lang=de.ttl.bz2"] = BODY
    assert host.download("--yes", source="dbpedia", lang="de") == 0
    assert set(listed(tmp_path, "de")) == names
    assert host.download("--yes", source="dbpedia-full", lang="de") == 0
    assert set(listed(tmp_path, "de")) == {*names, "nif-context_lang=de.ttl.bz2"}
    assert len(host.starts) == len(paths) + 1
