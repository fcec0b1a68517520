"""Building the game and installing it away from the checkout, as a host would."""

import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

from tests.support.terminal import need

ROOT = Path(__file__).parents[2]
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


def wheel_of_this_tree(folder):
    """Built from a git URL, so it has only what a commit of the working tree would have."""
    tree, git = folder / "tree", need("git")
    shutil.copytree(ROOT / "src", tree / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, tree)
    who = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=no"]
    for words in (["init"], ["add", "."], [*who, "commit", "-m", "All"]):
        run(git, *words, cwd=tree)
    run(*PIP, "wheel", "--no-deps", f"git+{tree.as_uri()}", cwd=folder)
    shutil.rmtree(tree)
    return next(folder.glob("*.whl"))


def install(folder, *pip_words, cwd):
    """Run pip in a new environment, which then borrows this one's libraries. Gives its `bin`."""
    venv.create(folder, symlinks=True)
    run(*PIP, "--python", folder / "bin/python", *pip_words, "--no-compile", cwd=cwd)
    [site] = folder.glob("lib/*/site-packages")
    (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return folder / "bin"
