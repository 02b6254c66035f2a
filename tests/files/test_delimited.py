import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from textkin.errors import TextkinError

ROWS = [
    ("Quick, friendly and cheap; what more", "good"),
    ('They said "tomorrow" for three weeks', "bad"),
    ("It broke after\ntwo days of use", "bad"),
    ("Works well | costs very little", "good"),
]
TEXTS, LABELS = map(list, zip(*ROWS, strict=True))
FILLER = "".join(f"{number},an ordinary text number {number},good\n" for number in range(3000))


def written(rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("header", [[], [("text", "label")], [(" TEXT ", "Label ")], [("Meinung", "Urteil")]])
@pytest.mark.parametrize(
    "style",
    [{}, {"quoting": csv.QUOTE_ALL}, {"quoting": csv.QUOTE_ALL, "doublequote": False, "escapechar": "\\"}],
)
@pytest.mark.parametrize("labels", ["required", "optional"])
def test_separators_quoting_and_headers(read, delimiter, header, style, labels):
    result = read(written(header + ROWS, delimiter=delimiter, **style), "data.csv", labels)
    assert (result.texts, result.labels, result.table.has_header) == (TEXTS, LABELS, bool(header))


@pytest.mark.parametrize(
    "content",
    [
        "text,label\rone two,a\rthree,b\r",
        "text,label\r\none two,a\nthree,b",
        "sep=;\ntext;label\none two;a\nthree;b\n",
        'text, label\n"one two", a\nthree, b\n',
        "'text','label'\n'one two','a'\n'three','b'\n",
        "text,label,\none two,a,\nthree,b,\n",
        "text,label\none two,a,\nthree,b,\n",
        "\ntext,label\n\none two,a\n  \nthree,b\n,\n,\n\n",
        "Reviews\n\ntext,label\none two,a\nthree,b\n",
        "Exported by,Ana\nDescription,All of March\ntext,label\none two,a\nthree,b\n",
    ],
)
@pytest.mark.parametrize("name", [None, "data.csv"])
def test_ways_of_saving_one_table(read, content, name):
    result = read(content, name, "required")
    assert (result.texts, result.labels) == (["one two", "three"], ["a", "b"])


def test_titles_are_skipped_with_a_notice(read):
    result = read("Umfrage 2024,\n,\n" + written([("Meinung", "Urteil"), *ROWS]), "data.csv")
    assert result.texts == TEXTS
    assert '1 row above the table skipped ("Umfrage 2024")' in result.notices


def test_rows_with_empty_cells_are_rows(read):
    result = read("text,label\n,a\n,\nhello,\n", "data.csv")
    assert (result.texts, result.labels) == (["", "", "hello"], ["a", None, None])


@pytest.mark.parametrize("top", ["", "March\n\n"])
def test_one_column_keeps_its_commas_and_blank_lines(read, top):
    assert read(top + 'text\nwell, yes\n\n"a,b"\n', "data.csv").texts == ["well, yes", "", "a,b"]


@pytest.mark.parametrize(
    "content",
    [
        "question,How do I reset my password\nbug,It crashes when I open it\nquestion,Where is my invoice now\n",
        "ham,see you at the station\nham,text\nspam,win a prize right now\n",
        "spam,buy now\nham,see you at the station\nham,are you coming to dinner\n",
    ],
)
def test_data_that_resembles_a_header_is_kept(read, content):
    result = read(content, "data.csv", "required")
    assert len(result.texts) == 3
    assert "--header" in result.notices


def test_a_guessed_header_is_announced_and_can_be_overruled(read):
    content = written([("Super", "great"), *ROWS])
    assert "--no-header" in read(content, "data.csv").notices
    assert read(content, "data.csv", header=False).texts == ["Super", *TEXTS]


def test_a_first_row_that_could_be_either_is_refused(read):
    content = "strawberry,red\ncauliflower,tan\n"
    with pytest.raises(TextkinError, match="--header or --no-header"):
        read(content, "data.csv", "required")
    assert read(content, "data.csv", "required", header=True).texts == ["cauliflower"]


@pytest.mark.parametrize("before", ["", FILLER], ids=["early", "late"])
@pytest.mark.parametrize("after", ["", FILLER, '8,"well, quoted",good\n'], ids=["last", "unquoted", "quoted"])
def test_an_unclosed_quote_stays_in_its_row(read, before, after):
    content = f'id,text,label\n{before}7,"oh dear,bad\n{after}'
    result = read(content, "data.csv")
    assert len(result.rows) == content.count("\n") - 1
    assert result.rows[before.count("\n")] == ["7", '"oh dear', "bad"]
    assert "unclosed or stray quote" in result.notices


def test_an_unclosed_quote_that_hides_the_columns_is_refused(read):
    with pytest.raises(TextkinError, match="line 3: a quote mark is unclosed"):
        read('text,label\nfine,a\n"oh, dear,b\nfine too,a\n', "data.csv")


def test_two_stray_quotes_do_not_merge_rows_silently(read):
    lines = ['ham\t"wait for me', "spam\twin a prize", 'ham\tit is 5"']
    assert read("\n".join(lines)).texts == ['"wait for me', "win a prize", 'it is 5"']
    assert "(line 2)" in read("\n".join(["label,text", *lines]).replace("\t", ",")).notices


def test_ragged_rows_are_mended_with_a_notice(read):
    result = read("id,text,label\n1,well, yes, fine,a\n2,short\n", "data.csv")
    assert result.rows == [["1", "well, yes, fine", "a"], ["2", "short", ""]]
    assert "too many cells" in result.notices
    assert "too few cells" in result.notices


def test_a_stray_line_does_not_become_a_class(read):
    assert read("label,text\na,one\nand so on\na\n", "data.csv").labels == ["a", None, "a"]


def test_extra_cells_among_several_texts_are_refused(read):
    with pytest.raises(TextkinError, match="line 3: the row has 4 cells where 3"):
        read("title,text,label\nA,one,a\nB,two, three,b\n", "data.csv")


@pytest.mark.parametrize(
    "lines",
    [
        ["Hello, world"],
        ["text"],
        ["a,b"],
        [""],
        ["Hello, how are you", "Thanks, that was good"],
        ["Call me, text, or write", "", "  ", "No thanks"],
        ["1,000 people came", "2,500 people left"],
        ['"Never," she said', '"an open quote', "and a\ttab", "a stray\rreturn\u2028and more"],
        ["[urgent] call me", "{name} wrote this"],
        ["质量很好,很满意", "太慢了,不会再买"],
    ],
)
@pytest.mark.parametrize("name", [None, "texts.txt"])
def test_plain_lines_are_one_text_each(read, lines, name):
    result = read("\n".join(lines) + "\n", name)
    assert (result.texts, result.table.format, result.notices) == (lines, "lines", "")


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_plain_line_ends(read, end):
    assert read(f"one{end}{end}two").texts == read(f"one{end}{end}two{end}").texts == ["one", "", "two"]


def test_a_piped_column_name_is_announced_and_can_be_overruled(read):
    result = read("text\nhello\n")
    assert result.texts == ["hello"]
    assert "--no-header" in result.notices
    assert read("text\nhello\n", header=False).texts == ["text", "hello"]


@pytest.mark.parametrize("header", [[], [("text", "label")], [("Meinung", "Urteil")]])
def test_a_piped_table_is_not_taken_for_plain_lines(read, header):
    assert read(written(header + ROWS)).texts == TEXTS


CELLS = st.text(st.sampled_from("ab é,;|\t\"'\\\r\n"), max_size=12)


@given(st.lists(st.tuples(CELLS, st.sampled_from("xyz")), max_size=8), st.sampled_from(",;\t|"))
def test_what_the_csv_module_writes_is_read_back(read, rows, delimiter):
    result = read(written([("text", "label"), *rows], delimiter=delimiter), "data.csv")
    assert list(map(tuple, result.rows)) == rows


def test_tab_separated_text_with_bare_quote_marks_keeps_them_all(read):
    assert read('a\t"Hello there"\nb\tShe said "no" twice\n').texts == ['"Hello there"', 'She said "no" twice']


def test_an_unfamiliar_header_above_many_labels(read):
    rows = [(f"a question about matter {letter}", f"matter_{letter}") for letter in "abcdefghij"]
    result = read(written([("Was fehlt", "Art der Frage"), *rows]), labels="required")
    assert (result.table.text_columns, result.table.label_column) == (["Was fehlt"], "Art der Frage")
