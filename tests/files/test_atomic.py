import pytest

from textkin import TextkinError
from textkin.files.atomic import check_destination, replacing


def test_an_interrupted_write_changes_nothing(tmp_path):
    (tmp_path / "file").write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "file") as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_private_file_stays_private_and_a_link_a_link(tmp_path):
    (tmp_path / "file").touch(0o600)
    (tmp_path / "link").symlink_to("file")
    with replacing(tmp_path / "link") as draft:
        draft.write_text("new")
    assert (tmp_path / "file").read_text() == "new"
    assert (tmp_path / "file").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("name", "message"), [("in.csv", "would be lost"), (".", "is a folder"), ("no/x", "no folder")]
)
def test_bad_destinations(tmp_path, name, message):
    (tmp_path / "in.csv").touch()
    with pytest.raises(TextkinError, match=message):
        check_destination(tmp_path / name, tmp_path / "in.csv")
