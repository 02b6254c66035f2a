import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from textkin.errors import TextkinError
from textkin.files.table import ReadOptions, open_table, read_labelled


def labelled(path):
    with open_table(path, ReadOptions(), labels="required") as table:
        return table, *read_labelled(table)


@pytest.mark.parametrize(
    ("name", "text_columns", "counts"),
    [
        ("ag_news_test.csv", ["column2", "column3"], {"1": 199, "2": 203, "3": 161, "4": 208}),
        ("SMSSpamCollection", ["column2"], {"ham": 1926, "spam": 309}),
        ("kaggle_spam.csv", ["v2"], {"ham": 1826, "spam": 299}),
        ("senti4sd_test.csv", ["column3"], {"neutral": 398, "positive": 369, "negative": 311}),
    ],
)
def test_published_files(shared, read, name, text_columns, counts):
    path = shared / "user-files" / name
    table, texts, labels = labelled(path)
    assert (table.text_columns, Counter(labels)) == (text_columns, counts)
    assert read(path.read_bytes()).texts == texts


def test_published_oddities(shared):
    _, texts, labels = labelled(shared / "user-files/banking77_test.csv")
    assert (len(texts), len(set(labels))) == (2530, 64)
    messages = shared / "user-files/SMSSpamCollection"
    assert labelled(messages)[1] == [line.split("\t")[1] for line in messages.read_text("utf-8").splitlines()]
    table, texts, _ = labelled(shared / "user-files/kaggle_spam.csv")
    assert table.encoding == "cp1252"
    assert any(notice.startswith("19 rows with text spilling") for notice in table.notices)
    assert any("Britney. FML, PO Box 5249, MK17" in text for text in texts)


@pytest.mark.parametrize(("name", "rows"), [("sib200_jpn", 701), ("trec6", 5452)])
def test_datasets_with_extra_keys(shared, name, rows):
    table, texts, _ = labelled(shared / "datasets" / name / "train.jsonl.gz")
    assert (table.text_columns, table.label_column, len(texts), table.notices) == (["text"], "label", rows, [])


def test_labels_stay_as_typed_but_spellings_merge(put):
    typed = ["007", "7", "NA", "Spam", "spam ", "Spam", "", "1", "1.0", "big deal"]
    table, texts, labels = labelled(put("text,label\n" + "".join(f"{n},{label}\n" for n, label in enumerate(typed))))
    assert labels == ["007", "7", "NA", "Spam", "Spam", "Spam", "1", "1", "big deal"]
    assert texts == list("012345789")
    assert table.notices == [
        "Merged labels that differ only in case, spacing or form: 'Spam' = 'spam '; '1' = '1.0'.",
        "1 row without a label.",
    ]


@pytest.mark.parametrize(("content", "message"), [("text,label\n", "no rows"), ("text,label\nhi,\n", "every row")])
def test_nothing_to_learn_from_is_an_error(put, content, message):
    with pytest.raises(TextkinError, match=message):
        labelled(put(content))


def test_several_labels_do_not_stop_a_prediction(put):
    with open_table(put('{"text": "hi", "labels": ["a", "b"]}'), ReadOptions(), labels="optional") as table:
        assert [batch.texts for batch in table.batches(10)] == [["hi"]]


def test_reading_and_writing_import_no_numerical_library():
    code = "import sys, textkin.files.output; print({'numpy', 'numba', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


PIECES = [*",;\t|\"'\\\n\n\r {}[]:1é\0", "text", "label", "sep=", '{"text":', '"a"', "some more words here"]
ANY_BYTES = st.binary(max_size=40) | st.lists(st.sampled_from(PIECES), max_size=30).map("".join).map(str.encode)


@settings(max_examples=400)
@given(
    ANY_BYTES,
    st.sampled_from([None, "data.csv", "data.jsonl"]),
    st.sampled_from(["required", "optional"]),
    st.sampled_from([None, True, False]),
)
def test_any_bytes_give_rows_or_a_one_line_error(read, content, name, labels, header):
    try:
        result = read(content, name, labels, header=header)
    except TextkinError as error:
        assert "\n" not in str(error)
    else:
        assert len(result.rows) == len(result.texts) == len(result.labels)
        assert "\n" not in result.notices
