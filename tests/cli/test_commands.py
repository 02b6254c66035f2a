import csv
import gzip
import io
import json
import shutil
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

import textkin
from tests import toy
from tests.cli.reference import reference
from textkin.cli import progress
from textkin.cli.main import main

NEWS = toy.EXAMPLES / "news.csv"
COMMAND = shutil.which("textkin", path=Path(sys.executable).parent)


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, code=0):
        returned, (out, err) = main(list(map(str, arguments))), capsys.readouterr()
        assert returned == code, err
        return SimpleNamespace(out=out, err=err)

    return run


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "news.textkin"
    assert main(["train", str(NEWS), "-o", str(path)]) == 0
    return path


def write_task(path, *task):
    Path(path).write_text(
        "".join(json.dumps({"text": text, "label": label}) + "\n" for text, label in zip(*task, strict=True))
    )
    return path


def test_train_says_what_it_took_and_found(run):
    out = run("train", NEWS, "-o", "model").out
    for expected in ('text from "text", labels from "topic"', "macro-F1", "majority baseline", "20.0%", "topics"):
        assert expected in out


@pytest.mark.parametrize(
    ("flags", "holds_texts"),
    [
        ("--method bayes", False),
        ("--method compression --k 0.1 --compressor bz2", True),
        ("--method compression --k 3 --search fast", True),
        ("--method dictionary", True),
        ("--atlas none --members linear,compression --keep-examples --stacker --seed 3", True),
    ],
)
def test_methods(run, flags, holds_texts):
    trained = run("train", write_task("train.jsonl", *toy.task(20, 0)), "-o", "model", *flags.split())
    assert "cross-validated, 40 rows" in trained.out
    assert ("contains the training texts" in trained.err) == holds_texts
    assert (
        json.loads(run("evaluate", "model", write_task("test.jsonl", *toy.task(20, 1)), "--json").out)["accuracy"] > 0.8
    )


def test_predict_keeps_columns_and_order(run, model):
    rows = [
        ["id", "text", "note"],
        ["007", "The keeper saved\na penalty 😀", "x"],
        ["2", "", "y"],
        ["1", "Bake the bread", ""],
    ]
    with gzip.open("new.tsv.gz", "wt", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter="\t").writerows(rows)
    written = list(csv.reader(io.StringIO(run("predict", model, "new.tsv.gz").out), delimiter="\t"))
    assert [row[:3] for row in written] == rows
    assert [written[row][3] for row in (0, 1, 3)] == ["predicted", "sport", "food"]


def test_predict_reads_a_pipe_and_survives_a_closed_one(model):
    lines = "Shares fell, and so did profits\n" * 50_000
    piped = subprocess.run(
        f'"{COMMAND}" predict "{model}" | head -1', shell=True, input=lines, text=True, capture_output=True
    )
    assert piped.stdout.split("\t")[:2] == ["Shares fell, and so did profits", "business"]
    assert "rror" not in piped.stderr


def test_evaluate_matches_a_python_models_labels(run):
    textkin.GramBayes().fit(*toy.task(20, 0)).save("model")
    texts, labels = toy.task(5, 1)
    result = run("evaluate", "model", write_task("test.jsonl", texts, [*labels[:-1], "other"]), "--json")
    assert json.loads(result.out)["accuracy"] == 0.9
    assert "'other'" in result.err


def test_evaluate_and_inspect_print_tables(run, model):
    assert "science" in run("evaluate", model, NEWS).out
    assert "40 rows" in run("inspect", NEWS).out
    found = json.loads(run("inspect", NEWS, "--json").out)
    assert (found["rows"], found["labels"]["food"]) == (40, 8)


def test_from_a_wiki_to_a_model(run, tmp_path):
    run("wiki", "import", *toy.write_wiki(tmp_path), "-o", "wiki")
    run("atlas", "build", "wiki", "-o", "toy.atlas", "--topics", 10, "--p", 2, "--q", 0.5, "--jobs", 1)
    assert "Ceology" in run("atlas", "show", "toy.atlas", "--text", "cena cepo", "--limit", 1).out
    data = write_task("train.jsonl", *toy.task(20, 0))
    assert "not refined" in run("atlas", "export", "toy.atlas", "--wiki", "wiki", "-o", "out.jsonl", code=1).err
    run(
        "atlas", "refine", data, "--wiki", "wiki", "--atlas", "toy.atlas", "-o", "fine.atlas", "--report", "report.html"
    )
    assert "<svg" in Path("report.html").read_text()
    run("atlas", "export", "fine.atlas", "--wiki", "wiki", "-o", "out.jsonl.gz")
    assert json.loads(run("inspect", "out.jsonl.gz", "--json").out)["label_column"] == "label"
    run("train", data, "-o", "first", "--atlas", "fine.atlas", "--background", "out.jsonl.gz")
    assert "vocabulary" in run("train", data, "-o", "second", "--atlas", "toy.atlas", "--wiki", "wiki").out


def test_train_says_how_to_get_an_atlas_for_another_language(run):
    texts, labels = toy.task(10, 0)
    assert (
        "wiki download" in run("train", write_task("train.jsonl", map(toy.foreign, texts), labels), "-o", "model").err
    )


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train empty.csv -o out", "empty"),
        ("train one.csv -o out", "other class"),
        ("train news.csv -o out --label queue", "--label"),
        ("train missing.csv -o out", "missing.csv"),
        ("train news.csv -o news.csv", "would be lost"),
        ("train news.csv -o out --k 3", "--k does not apply"),
        ("train news.csv -o out --jobs 0", "--jobs"),
        ("train news.csv -o out --atlas model", "not an atlas"),
        ("train news.csv -o out --wiki nowhere", "wiki import"),
        ("predict cut news.csv", "damaged"),
        ("predict news.csv news.csv", "not a textkin model"),
        ("predict model news.csv -o model", "would be lost"),
        ("evaluate missing news.csv", "no file missing"),
    ],
)
def test_bad_input_gives_one_line(run, model, command, message):
    files = {"empty.csv": b"", "one.csv": b"text,label\na b,x\nc d,x\n", "news.csv": NEWS.read_bytes()}
    files |= {"model": model.read_bytes(), "cut": model.read_bytes()[:-100]}
    for name, data in files.items():
        Path(name).write_bytes(data)
    (line,) = run(*command.split(), code=1).err.splitlines()
    assert line.startswith("error: ")
    assert message in line
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == files


def test_misuse_gives_one_line(run):
    (line,) = run("train", "news.csv", code=2).err.splitlines()
    assert "--output" in line


def test_long_work_shows_progress(capsys):
    with progress.ProgressLine(_next_time=0)("Counting", 4) as advance:
        advance(1)
        while not (shown := capsys.readouterr().err):
            time.sleep(0.05)
    assert "Counting" in shown
    assert "25%" in shown


def test_help_imports_nothing_heavy():
    code = "import sys; from textkin.cli.main import main; main(['--help']); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0


def test_the_reference_is_current():
    assert (toy.EXAMPLES.parent / "docs" / "cli.md").read_text(encoding="utf-8") == reference(), "run `make reference`"
