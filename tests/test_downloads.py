"""What the scripts for downloads refuse. Building and trying one takes a network, so release.yml does that."""

import subprocess
import sys

import pytest

from tests.helpers import ROOT


def refusal(script, *arguments):
    result = subprocess.run([sys.executable, ROOT / "scripts" / script, *arguments], capture_output=True, text=True)
    assert result.returncode == 1
    return result.stderr


@pytest.mark.skipif(sys.platform == "darwin", reason="here it can be built")
@pytest.mark.parametrize("platform", ["macos", "macos-intel"])
def test_a_download_for_macos_is_built_nowhere_else(platform, tmp_path):
    assert "code signatures" in refusal("build_download.py", platform, "--output", tmp_path)
    assert not list(tmp_path.iterdir())


def test_there_is_none_with_torch_for_intel_macs(tmp_path):
    assert "no build for Intel Macs" in refusal("build_download.py", "macos-intel", "--neural", "--output", tmp_path)


def test_a_windows_download_of_100_megabytes_is_too_large(tmp_path):
    archive = tmp_path / "igtassist-windows.zip"
    with archive.open("wb") as file:
        file.truncate(100 * 10**6)
    assert "must be under 100 MB" in refusal("try_download.py", archive)
