"""The `--rules` flag, which takes a preset or a file."""

from pathlib import Path

import click

from bertha_core.engine.rulebooks import rules_from_toml
from bertha_core.engine.rules import PRESETS, Rules, name_key, preset
from bertha_core.store.textfile import read_text

rules_option = click.option(
    "--rules",
    default="cutthroat",
    metavar="PRESET|FILE",
    help=f"One of {', '.join(PRESETS)}; or a TOML file of rules.",
)


def named_rules(name: str) -> Rules:
    is_file = name_key(name) not in PRESETS and (Path(name).exists() or Path(name).suffix)
    return rules_from_toml(read_text(Path(name))) if is_file else preset(name)
