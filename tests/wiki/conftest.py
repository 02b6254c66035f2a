import pytest

from textkin.wiki.importing import import_wiki


@pytest.fixture(scope="session")
def load(tmp_path_factory):
    """Import files with the given contents, under names that tell nothing."""

    def load(*contents):
        folder = tmp_path_factory.mktemp("dumps")
        files = [folder / f"file{number}" for number in range(len(contents))]
        for file, content in zip(files, contents, strict=True):
            file.write_bytes(content.encode() if isinstance(content, str) else content)
        return import_wiki(files, folder / "wiki")

    return load
