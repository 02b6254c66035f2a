import json

import pytest

from textkin.errors import TextkinError

OBJECTS = [{"id": number, "text": f"text {number} }}, {{ é", "label": "ab"[number % 2]} for number in range(5000)]


@pytest.mark.parametrize(
    "content",
    ["\n".join(map(json.dumps, OBJECTS)), json.dumps(OBJECTS), json.dumps(OBJECTS, indent=2, ensure_ascii=False)],
    ids=["lines", "array", "indented"],
)
def test_objects_are_read_however_they_are_laid_out(read, content):
    result = read(content, labels="required")
    assert result.rows == OBJECTS
    assert (result.table.text_columns, result.table.label_column) == (["text"], "label")


def test_labels_of_any_type_read_as_in_a_csv_file(read):
    labels = [1, 1.0, 2.5, True, "007", ["a"], [], None, " ", float("nan")]
    result = read("\n".join(json.dumps({"text": "hi", "label": label}) for label in labels))
    assert result.labels == ["1", "1", "2.5", "true", "007", "a", None, None, None, None]


def test_an_absent_text_is_an_empty_one_with_a_notice(read):
    result = read('{"text": "hi"}\n\n{"text": null}\n{}\n{"text": 12}')
    assert result.texts == ["hi", "", "", "12"]
    assert '2 rows without "text"' in result.notices


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"text": "a"}\n' * 9000 + '{"text": "b\n{"text": "c"}\n', "line 9001"),
        ('{"text": "a"}\n7\n', "line 2: .*expected an object"),
        ('[{"text": "a"},\n', "never closed"),
        ("[]", "is empty"),
        ('{"text": ' + "[" * 100_000, "deeply nested"),
        ('{"text": {"0": "a", "1": "b"}}', "where a text belongs"),
        ('{"text": "a", "labels": ["x", "y"]}', "several labels"),
    ],
    ids=lambda value: value[:20],
)
def test_faults_are_named(read, content, message):
    with pytest.raises(TextkinError, match=message):
        read(content, "data.json")
