import json

import pytest

from textkin.errors import DamagedFileError, TextkinError
from textkin.files.table import Layout

VALUES = {
    "number": lambda row: str(row),
    "code": lambda row: f"T-{row}",
    "date": lambda row: f"2024-03-0{row % 2 + 1}",
    "name": lambda row: "user" + "abcdefghijkl"[row],
    "short": lambda row: f"Printer {row}",
    "prose": lambda row: f"the printer on floor {row} is broken",
    "same": lambda row: "the printer on every floor is broken again today",
    "chinese": lambda row: f"第{row}层的打印机坏了",
    "class": lambda row: ["Hardware and other devices", "Software and its licences"][row % 2],
    "digit": lambda row: str(row % 3),
}


def table(header, kinds):
    rows = [",".join(VALUES[kind](row) for kind in kinds.split()) for row in range(12)]
    return "\n".join([header, *rows] if header else rows)


TICKETS = table("id,subject,body,queue,priority", "code short prose class digit")


@pytest.mark.parametrize(
    ("header", "kinds", "text", "label"),
    [
        ("id,subject,body,queue", "number short prose class", ["subject", "body"], "queue"),
        ("title,text,notes,label,category", "short prose prose digit class", ["title", "text"], "label"),
        ("Subject,Text,Date", "class prose date", ["Text"], "Subject"),
        ("who,story,priority,Category", "name prose digit class", ["story"], "Category"),
        (",story,stars", "number prose digit", ["story"], "stars"),
        ("who,story,stars", "name same digit", ["story"], "stars"),
        ("类别,内容", "digit chinese", ["内容"], "类别"),
        (None, "code date class prose", ["column4"], "column3"),
        (None, "digit prose prose", ["column2", "column3"], "column1"),
        (None, "short digit", ["column1"], "column2"),
    ],
)
@pytest.mark.parametrize("labels", ["required", "optional"])
def test_columns_are_found(read, header, kinds, text, label, labels):
    found = read(table(header, kinds), "data.csv", labels).table
    assert (found.text_columns, found.label_column, found.has_header) == (text, label, bool(header))


def test_one_example_for_each_class(read):
    assert read("the match ended in a draw,sport\nshares fell on Monday,money", labels="required").labels == [
        "sport",
        "money",
    ]


def test_columns_are_chosen_by_name_or_number_and_texts_are_joined(read):
    result = read(TICKETS, text=["BODY", "2"], label="Priority")
    assert (result.texts[0], result.labels[0]) == ("the printer on floor 0 is broken\nPrinter 0", "0")


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (TICKETS, {}, "could be any of queue, priority. Choose one with --label"),
        (TICKETS, {"label": "topic"}, 'no column "topic". Its columns are id, subject, body, queue, priority'),
        (TICKETS, {"text": ["6"]}, 'no column "6".*--text'),
        (TICKETS, {"text": ["body"], "label": "3"}, "both the text and the label"),
        (table("id,text", "number prose"), {}, "no label column"),
        (table("id,label", "number class"), {}, "no text column"),
        (table("from,to,label", "name name class"), {}, "any of from, to. Choose one with --text"),
        (table(None, "prose"), {}, "only one column"),
    ],
    ids=range(8),
)
def test_doubt_is_an_error_that_names_the_flag(read, content, options, message):
    with pytest.raises(TextkinError, match=message):
        read(content, "data.csv", "required", **options)


def test_an_unclear_label_does_not_matter_when_none_is_needed(read):
    found = read(TICKETS).table
    assert (found.text_columns, found.label_column) == (["subject", "body"], None)


def test_the_training_layout_settles_later_files(read):
    layout = read(TICKETS, text=["subject"], label="queue").table.layout
    later = read(table("Priority,Queue,Body,Subject", "digit class prose short"), None, "required", layout).table
    assert (later.text_columns, later.label_column) == (["Subject"], "Queue")
    assert read("just a line, piped in", trained_on=layout).texts == ["just a line, piped in"]


def test_a_missing_text_column_is_announced(read):
    result = read(table("id,body", "code prose"), trained_on=read(TICKETS).table.layout)
    assert "learned from subject, body, but the text here is body" in result.notices


def test_positions_carry_over_only_to_the_same_shape(read):
    layout = read(table(None, "digit digit prose"), label="2").table.layout
    assert read(table(None, "digit digit prose"), None, "required", layout).table.label_column == "column2"
    assert read(table(None, "prose code digit"), trained_on=layout).table.text_columns == ["column1"]


def test_a_layout_survives_json_and_holds_no_data(read):
    layout = read(table(None, "class prose")).table.layout
    assert layout.to_json() == {"text": ["column2"], "label": "column1", "has_header": False, "width": 2}
    assert Layout.from_json(json.loads(json.dumps(layout.to_json()))) == layout


@pytest.mark.parametrize("saved", [None, {}, {"text": [1], "label": None, "has_header": True, "width": 1}])
def test_a_damaged_layout_is_refused(saved):
    with pytest.raises(DamagedFileError):
        Layout.from_json(saved)
