import csv
import gzip
import io
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from textkin.errors import TextkinError
from textkin.files.output import open_output
from textkin.files.table import ReadOptions, open_table


@pytest.fixture
def convert(put, tmp_path, capsysbinary):
    """Copy content with a new column "guess", to a named file or standard output. Return the bytes written."""

    def convert(content, name=None, format=None):
        destination = name and tmp_path / name
        with (
            open_table(put(content), ReadOptions(), labels="optional") as table,
            open_output(destination, table, ["guess"], format) as output,
        ):
            for batch in table.batches(500):
                output.write(batch, ["x"] * len(batch.rows))
        return destination.read_bytes() if name else capsysbinary.readouterr().out

    return convert


def cells(data, delimiter=","):
    return list(csv.reader(io.StringIO(data.decode(), newline=""), delimiter=delimiter))


@pytest.mark.parametrize(
    ("content", "name", "expected"),
    [
        ("id;Text \n007;a,b\n", None, "id;Text ;guess\n007;a,b;x\n"),
        ("id,text\n", None, "id,text,guess\n"),
        ("id,text\n1,a\n", "out.TSV", "id\ttext\tguess\n1\ta\tx\n"),
        ("id,text\n007,é\n", "out.jsonl", '{"id": "007", "text": "é", "guess": "x"}\n'),
        ("id,text\n1,a\n", "out.json", '[\n{"id": "1", "text": "a", "guess": "x"}\n]\n'),
        ("\ufeffid,text\n1,a\n", "out.csv", "\ufeffid,text,guess\n1,a,x\n"),
        ("one, two\n\n", None, "one, two\tx\n\tx\n"),
        ("one, two\n", "out.csv", 'text,guess\n"one, two",x\n'),
        ('[{"text":\n"a", "n": 1.10}, {}]', None, '{"text": "a", "n": 1.1, "guess": "x"}\n{"guess": "x"}\n'),
        ('[{"text":\n"a", "n": 1.10}]', None, '{"text": "a", "n": 1.10, "guess": "x"}\n'),
        ('{"text": "\\ud83d", "n": [1, null], "b": true}', "out.csv", 'text,n,b,guess\n\\ud83d,"[1, null]",true,x\n'),
        ("text,Guess,guess_2\na,b,c\n", None, "text,Guess,guess_2,guess_3\na,b,c,x\n"),
        ("text,n,n,\na,1,2,3\n", "o.jsonl", '{"text": "a", "n": "1", "n_2": "2", "column4": "3", "guess": "x"}\n'),
    ],
)
def test_the_input_is_kept_and_the_new_column_follows(convert, content, name, expected):
    assert convert(content, name).decode() == expected


def test_the_format_argument_beats_the_name_and_gz_compresses(convert):
    assert gzip.decompress(convert("hi", "out.csv.gz", "jsonl")) == b'{"text": "hi", "guess": "x"}\n'


def test_late_keys_are_neither_lost_nor_overwritten(convert):
    content = '{"text": "a"}\n' * 1500 + '{"text": "b", "late": 1, "guess": "mine"}\n'
    rows = cells(convert(content, "out.csv"))
    assert rows[:2] == [["text", "late", "guess", "guess_2"], ["a", "", "", "x"]]
    assert rows[1501:] == [["b", "1", "mine", "x"]]
    assert json.loads(convert(content).splitlines()[-1]) == {"text": "b", "late": 1, "guess": "mine", "guess_2": "x"}


def test_formulas_stay_text_and_numbers_stay_numbers(convert):
    formulas = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =A1"]
    harmless = ["-1", "+0.5", "-1e-3", "-", "a=b"]
    content = "\n".join(formulas + harmless)
    assert [row[0] for row in cells(convert(content), "\t")] == ["'" + formula for formula in formulas] + harmless
    assert json.loads(convert("=1+1", format="jsonl"))["text"] == "=1+1"


@pytest.mark.parametrize(
    ("format", "expected"),
    [("csv", "text,a,b,c\nhi,-1,0.5,\n"), ("jsonl", '{"text": "hi", "a": -1, "b": 0.5, "c": null}\n')],
)
def test_new_values_may_be_numpy_numbers(put, capsys, format, expected):
    with (
        open_table(put("hi"), ReadOptions(), labels="optional") as table,
        open_output("-", table, list("abc"), format) as out,
    ):
        out.write(next(table.batches()), np.array([-1]), [np.float32(0.5)], [None])
    assert capsys.readouterr().out == expected


def test_a_failed_run_leaves_the_earlier_output(convert, put, tmp_path):
    earlier = put("earlier", "out.jsonl")
    with pytest.raises(TextkinError, match="line 2001"):
        convert('{"text": "a"}\n' * 2000 + "oops", "out.jsonl")
    assert earlier.read_text() == "earlier"
    assert list(tmp_path.iterdir()) == [earlier]


@pytest.mark.parametrize(
    ("name", "format", "message"),
    [("in.csv", None, "is an input"), ("out.xlsx", None, "cannot write .xlsx"), ("out", "yaml", "Choose one of csv")],
)
def test_bad_destinations_are_refused(put, tmp_path, name, format, message):
    with (
        open_table(put("text\nhi\n", "in.csv"), ReadOptions(), labels="optional") as table,
        pytest.raises(TextkinError, match=message),
        open_output(tmp_path / name, table, [], format),
    ):
        pass


TEXTS = st.lists(st.text(st.sampled_from("ab é😀,;\t\"'\\\r\n\u2028"), max_size=10), min_size=1, max_size=6)


@given(TEXTS, st.sampled_from(["out.csv", "out.tsv", "out.jsonl", "out.json", "out.csv.gz"]))
def test_what_is_written_is_read_back(convert, read, texts, name):
    content = json.dumps([{"id": number, "text": text} for number, text in enumerate(texts)])
    assert read(convert(content, name), name).texts == texts
