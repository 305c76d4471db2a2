import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

import igtassist
from igtassist.cli import igtassist as command
from tests.helpers import EXAMPLES

# igtassist sets this before it imports torch, but tests import torch first. Two test processes whose threads spin
# take each other's cores, and training then takes fifty times as long.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, max_examples=15, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("IGTASSIST_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def run():
    """Run the command, and check its exit status. A crash is never an acceptable way to fail."""

    def invoke(*arguments, status=0):
        result = CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return invoke


@pytest.fixture
def example(tmp_path):
    """A copy of the example corpus in one format."""
    return lambda suffix: Path(shutil.copy(EXAMPLES / f"turkish.{suffix}", tmp_path))


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    """The folder of a default model, trained once on the example corpus."""
    folder = tmp_path_factory.mktemp("model")
    igtassist.save(igtassist.train(EXAMPLES / "turkish.flextext"), folder)
    return folder
