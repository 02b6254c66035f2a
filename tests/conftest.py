import csv

import pytest
from hypothesis import HealthCheck, settings

from benchmarks.datasets import SHARED
from tests import toy
from tests.toy import EXAMPLES
from textkin import Atlas
from textkin.wiki.importing import import_wiki

# Seeded, so that a failure repeats. No deadline, because the first call of a kernel compiles it.
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("the folder of real data, ../shared, is absent")
    return SHARED


@pytest.fixture(scope="session")
def news():
    """The example file's texts and labels."""
    with (EXAMPLES / "news.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [row["text"] for row in rows], [row["topic"] for row in rows]


@pytest.fixture(scope="session")
def toy_wiki(tmp_path_factory):
    return import_wiki(toy.write_wiki(tmp_path_factory.mktemp("dump")), tmp_path_factory.mktemp("wiki")).wiki


@pytest.fixture(scope="session")
def toy_atlas(toy_wiki):
    return Atlas.build(toy_wiki, topics=len(toy.SUBJECTS), n_jobs=1)


@pytest.fixture(scope="session")
def toy_refined(toy_wiki, toy_atlas):
    return toy_atlas.refine(toy_wiki, *toy.task(20, seed=1))
