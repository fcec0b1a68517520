"""As much of the Containerfile as can be run with no container engine."""

import json
import os
import re
import shlex
import shutil
import subprocess

from tests.server.helpers import eventually, gets_in, seated
from tests.server.installing import ROOT, install
from tests.support.json_client import new_key
from tests.support.server import NO_SETTINGS, Server


async def test_its_steps_make_a_server_that_is_healthy_and_stops_cleanly(tmp_path):
    steps = re.findall(r"^([A-Z]+) (.*)", (ROOT / "Containerfile").read_text(), re.M)
    sent = re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.M)
    (build := tmp_path / "build").mkdir()
    for instruction, text in steps:
        words = shlex.split(text)
        if instruction == "COPY":
            for name in words[:-1]:
                assert name in sent
                copy = shutil.copytree if (ROOT / name).is_dir() else shutil.copy
                copy(ROOT / name, build / words[-1])
        elif instruction == "RUN" and "--no-deps" in words:
            programs = install(tmp_path / "venv", *words[1:], cwd=build)

    last = dict(steps)
    variables = dict(text.split("=") for instruction, text in steps if instruction == "ENV")
    assert variables.pop("BERTHA_DATA") == last["VOLUME"] and int(last["USER"].split(":")[0])
    assert json.loads(last["CMD"]) == ["bertha", "serve"] and last["STOPSIGNAL"] == "SIGTERM"
    check = json.loads(last["HEALTHCHECK"].partition("CMD ")[2])
    assert json.dumps(["CMD", *check]) in (ROOT / "compose.yaml").read_text()
    server = Server(tmp_path, bertha=[programs / "bertha"], env=variables)
    env = os.environ | NO_SETTINGS | {"PATH": str(programs), "BERTHA_DATA": str(server.data)}

    def is_healthy():
        return subprocess.run(check, env=env, capture_output=True).returncode == 0

    with server:
        await eventually(is_healthy)
        assert not await gets_in(server, new_key())
        nana = await seated(server, "Nana", phrase=re.search("Join phrase: (.*)", server.banner)[1])
        assert server.stop() == 0
        await nana.event("farewell", code="stopping")
    assert not is_healthy()
