"""Installed as a host would install it, away from the checkout."""

import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.support.server import NO_SETTINGS, free_port
from tests.support.terminal import Terminal, need, ssh

ROOT = Path(__file__).parents[2]
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


def source(kind, folder):
    """A wheel of the working tree, or the URL of a repository that holds it."""
    tree, git = folder / "tree", need("git")
    shutil.copytree(ROOT / "src", tree / "src")
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, tree)
    if kind == "wheel":
        run(*PIP, "wheel", "--no-deps", str(tree), cwd=folder)
        return str(next(folder.glob("*.whl")))
    who = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=no"]
    for words in (["init"], ["add", "."], [*who, "commit", "-m", "All"]):
        run(git, *words, cwd=tree)
    return f"git+{tree.as_uri()}"


@pytest.mark.parametrize("kind", ["wheel", "git"])
def test_serve_and_play_draw_their_first_screens(tmp_path, kind, monkeypatch):
    home, python = tmp_path / "home", tmp_path / "venv/bin/python"
    home.mkdir()
    venv.create(tmp_path / "venv", symlinks=True)
    wanted = source(kind, tmp_path)
    run(*PIP, "--python", python, "install", "--no-deps", "--no-compile", wanted, cwd=home)
    shutil.rmtree(tmp_path / "tree")
    # The libraries are borrowed, to save downloading them. The game itself must not be.
    [site] = (tmp_path / "venv").glob("lib/*/site-packages")
    (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    where = "import bertha_core as a, bertha_tui as b; print(*a.__path__, *b.__path__)"
    assert run(python, "-c", where, cwd=home) == f"{site}/bertha_core {site}/bertha_tui"

    monkeypatch.chdir(home)
    bertha, port = str(tmp_path / "venv/bin/bertha"), free_port()
    env = NO_SETTINGS | {"HOME": str(home), "XDG_DATA_HOME": str(home)}
    with (
        Terminal([bertha, "serve", "--host", "127.0.0.1", "--port", str(port)], env=env) as server,
        Terminal([bertha, "play"], env=env) as alone,
    ):
        server.wait_for("SHA256:")
        with Terminal(ssh(port)) as visitor:
            for screen in (visitor, alone):
                screen.wait_for("What is your name")
    assert list(home.glob("**/big-bertha/hostkeys/ssh_host_ed25519_key"))
