"""From the released version to this one, by the hosting guide's own command."""

import re
import shlex
import shutil
import subprocess
import sys
import tomllib
import warnings

import pytest

from tests.server.helpers import gets_in, seated
from tests.server.installing import ROOT, run, wheel_of_this_tree
from tests.support.json_client import JsonClient, new_key
from tests.support.server import Server
from tests.support.terminal import need

RELEASED = "8cd4e9d"


def check_out_the_release(folder):
    """False in a checkout without the history, where this code under the old number stands in."""
    folder.mkdir()
    archive = subprocess.run([need("git"), "archive", RELEASED], cwd=ROOT, capture_output=True)
    if archive.returncode == 0:
        subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
        return True
    warnings.warn(f"{RELEASED} is not here, so only the install is tested", stacklevel=1)
    shutil.copytree(ROOT / "src", folder / "src")
    shutil.copy(ROOT / "README.md", folder)
    project = (ROOT / "pyproject.toml").read_text()
    (folder / "pyproject.toml").write_text(re.sub(r"(?m)^version .*", 'version = "1.0.0"', project))
    return False


@pytest.mark.timeout(600)
async def test_the_documented_upgrade_brings_new_code_and_libraries_to_the_same_games(
    tmp_path, monkeypatch
):
    pipx, clone = need("pipx"), tmp_path / "clone"
    is_released = check_out_the_release(clone)
    bertha, python = tmp_path / "bin/bertha", tmp_path / "pipx/venvs/big-bertha/bin/python"
    monkeypatch.setenv("PIPX_HOME", str(tmp_path / "pipx"))
    monkeypatch.setenv("PIPX_BIN_DIR", str(tmp_path / "bin"))
    monkeypatch.setenv("PIPX_MAN_DIR", str(tmp_path / "man"))
    monkeypatch.setenv("PIPX_DEFAULT_PYTHON", sys.executable)
    monkeypatch.setenv("PIP_COMPILE", "0")
    library = [python, "-c", "import platformdirs; print(platformdirs.__version__)"]
    run(pipx, "install", clone, cwd=tmp_path)
    # The release allows a later asyncssh than the one of its day, but cannot serve on it.
    of_its_day = ["platformdirs<4.4", *(["asyncssh==2.24.1"] if is_released else [])]
    run(pipx, "runpip", "big-bertha", "install", *of_its_day, cwd=tmp_path)
    aged = run(*library, cwd=tmp_path)
    assert run(bertha, "--version", cwd=tmp_path).endswith(" 1.0.0")

    (settings := tmp_path / "settings.toml").write_text('phrase = "hodge podge"')
    server = Server(tmp_path / "server", "--config", str(settings), bertha=[bertha])
    with server:
        nana = await seated(server, "Nana", phrase="hodge podge")
        await nana.do(**nana.next_request())
        hand, fingerprint = (await nana.do("view"))["view"]["hand"], server.fingerprint

    guide = (ROOT / "docs" / "hosting.md").read_text()
    words = shlex.split(re.search(r" pipx (install --force .*) \.$", guide, re.M)[1])
    run(pipx, *words, wheel_of_this_tree(tmp_path), cwd=tmp_path)

    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert run(bertha, "--version", cwd=tmp_path).endswith(f" {version}") and version != "1.0.0"
    assert run(*library, cwd=tmp_path) != aged
    with server:
        assert server.fingerprint == fingerprint and not await gets_in(server, new_key())
        back = await JsonClient.greeted(server.port, token=nana.hello["token"])
        assert back.view["hand"] == hand
    assert any(server.data.glob("backups/before-upgrade-from-1-*.zip")) == is_released
    shutil.rmtree(tmp_path / "pipx")
