import gzip
import os
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from textkin.errors import TextkinError
from textkin.files.source import BATCH_LIMIT, TEXT_LIMIT, open_source
from textkin.files.table import ReadOptions, open_table

FRENCH = "Le café était très bon, à côté de l’hôtel où j’ai passé l’été"
ASCII_LINES = "nothing but plain letters here\n" * 20_000


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((FRENCH, name) for name in ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]),
        ("Die Tür ist schön, aber für größere Räume wäre sie zu klein", "mac-roman"),
        ("Посылка пришла вовремя, и всё работает хорошо", "cp1251"),
        ("这个包裹很快就到了，质量也非常好", "gbk"),
        ("荷物はすぐに届きました。とても満足しています", "cp932"),
    ],
)
def test_encodings_are_detected(read, text, encoding):
    result = read(f"text\tlabel\n{text}\tgood\n".encode(encoding))
    assert (result.texts, result.table.columns) == ([text], ["text", "label"])
    assert ("--encoding" in result.notices) == (not encoding.startswith("utf"))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_letter_beyond_ascii_may_come_late(read, encoding):
    assert read((ASCII_LINES + FRENCH).encode(encoding)).texts[-1] == FRENCH


@pytest.mark.parametrize("before", range((1 << 16) - 4, (1 << 16) + 1))
def test_characters_and_line_ends_may_straddle_chunks(put, before):
    with open_source(put("a" * before + "😀\r\nb"), None) as source:
        assert list(source.lines()) == ["a" * before + "😀\r\n", "b"]
    with open_source(put("a" * before + "\r\nb"), None) as source:
        assert list(source.lines()) == ["a" * before + "\r\n", "b"]


@pytest.mark.parametrize(
    "start",
    ["a +AGEAYgBj- +ZeVnLIqe-", "~{<:Ky2;S{#,NpJ)l6HK!#~}", '<meta charset="koi8-r">', "\x1b$B$3$s\x1b(B", "\0"],
)
@pytest.mark.parametrize("gap", ["", ASCII_LINES], ids=["near", "far"])
def test_utf8_that_hints_at_another_encoding_is_still_utf8(put, start, gap):
    text = f"{start} and then some ordinary words\n{gap}{FRENCH}"
    with open_source(put(text), None) as source:
        assert "".join(source.blocks()) == text


@given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0\ufeff")))
def test_any_utf8_is_read_as_it_is(put, text):
    with open_source(put(f"é {text}"), None) as source:
        assert "".join(source.blocks()) == f"é {text}"


def test_a_named_encoding_overrides_detection(read):
    assert read("café".encode("mac-roman"), encoding="mac-roman").texts == ["café"]
    assert read("café".encode("utf-8-sig"), encoding="utf-8").texts == ["café"]


def test_a_change_of_encoding_is_refused_with_its_line(read):
    with pytest.raises(TextkinError, match=r"line 20002: .*--encoding"):
        read(f"café\n{ASCII_LINES}".encode() + "café\n".encode("cp1252"))


@pytest.mark.parametrize("encoding", ["klingon", "hex"])
def test_unknown_encodings_are_refused(read, encoding):
    with pytest.raises(TextkinError, match="no encoding"):
        read("hello", encoding=encoding)


def test_gzip_is_known_by_content_and_may_have_several_parts(read):
    assert read(gzip.compress(b"one\n") + gzip.compress(b"two\n")).texts == ["one", "two"]


def test_cut_off_gzip_is_refused(read):
    with pytest.raises(TextkinError, match="cut-off gzip"):
        read(gzip.compress(ASCII_LINES.encode())[:-20], "texts.gz")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_named_pipe_is_read(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    threading.Thread(target=pipe.write_bytes, args=[gzip.compress(ASCII_LINES.encode())], daemon=True).start()
    with open_table(pipe, ReadOptions(), labels="optional") as table:
        assert sum(len(batch.rows) for batch in table.batches()) == 20_000


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf", "is empty"),
        (b"\n \n", "is empty"),
        (b"PK\x03\x04rest", "xlsx"),
        (b"PAR1\x15\x04", "Parquet"),
        (b"\xfd7zXZ\0", "another way than gzip"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not look like text"),
        (b"__label__a one, two\n__label__b __label__c three, four\n", "fastText"),
    ],
)
def test_what_cannot_be_read_is_named(read, content, message):
    with pytest.raises(TextkinError, match=message):
        read(content, "data.csv")


@pytest.mark.parametrize(("name", "message"), [(".", "a folder"), ("absent.csv", "No such file")])
def test_folders_and_missing_files_are_named(tmp_path, name, message):
    with pytest.raises(TextkinError, match=message), open_source(tmp_path / name, None):
        pass


@pytest.mark.parametrize("shape", ["%s\n", "text,label\n%s,a\n", 'text,label\n"one\n%s",a\n', '{"text": "%s"}\n'])
def test_the_limit_on_a_text(read, shape):
    assert len(read(shape % ("x" * 16_000_000)).texts[0]) >= 16_000_000
    for excess in (1, 1 << 20):
        with pytest.raises(TextkinError, match="16 MB"):
            read(shape % ("x" * (TEXT_LIMIT + excess)))


def test_batches_are_bounded_in_characters(put):
    with open_table(put(("x" * 100_000 + "\n") * 150), ReadOptions(), labels="optional") as table:
        sizes = [sum(map(len, batch.texts)) for batch in table.batches(1000)]
    assert sum(sizes) == 15_000_000
    assert max(sizes) < 1.1 * BATCH_LIMIT
