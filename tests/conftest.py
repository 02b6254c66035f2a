import pytest
from hypothesis import HealthCheck, settings

from benchmarks.datasets import SHARED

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
