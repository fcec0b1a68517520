import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def test_the_types_of_the_page_are_those_of_the_protocol():
    if not (ROOT / "node_modules/.bin/json2ts").exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("json2ts needs `npm ci`")
    generated = subprocess.check_output(
        ["npm", "run", "-s", "print-types"],
        cwd=ROOT,
        env=os.environ | {"PYTHON": sys.executable},
        text=True,
    )
    committed = (ROOT / "src/bertha_tui/web/static/js/types.d.ts").read_text()
    assert committed == generated, "The protocol has changed. Run `npm run types`."
