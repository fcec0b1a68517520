import os
import re
from pathlib import Path
from unittest.mock import patch

import pytest

from bertha_core.engine.refusal import Refusal
from bertha_core.hub.limits import Limits
from bertha_tui.server import folders
from bertha_tui.server.setting_values import split_address
from bertha_tui.server.settings import TYPES, load
from bertha_tui.server.startup import warnings_for
from tests.server.helpers import cli

FILE = '# Our server\nport = 2200\nphrase = "crème brûlée"\ndata = "games"\nmax_sessions = 7\n'
DOCS = Path(__file__).parents[2] / "docs"


def loaded(tmp_path, content, env=None, **flags):
    file = tmp_path / "bertha.toml"
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    with patch.dict(os.environ, env or {}):
        return load({"config": str(file), **flags})


def test_flags_beat_the_environment_which_beats_the_file(tmp_path):
    env = {"BERTHA_PORT": "2300", "BERTHA_MAX_SESSIONS": "8"}
    settings = loaded(tmp_path, FILE, env, port="2400", host=None)
    assert (settings.port, settings.max_sessions, settings.phrase) == (2400, 8, "crème brûlée")
    assert settings.limits == Limits(max_sessions=8)


def test_the_file_is_found_without_being_named(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setattr(folders, "SERVICE_SETTINGS", tmp_path / "system.toml")
    assert load({}).port == 2222
    (tmp_path / "system.toml").write_text("port = 1")
    assert load({}).port == 1
    (tmp_path / "big-bertha.toml").write_text("port = 2")
    assert load({}).port == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_file_saved_on_windows_means_the_same(tmp_path, encoding, ending):
    settings = loaded(tmp_path, FILE.replace("\n", ending).encode(encoding))
    assert (settings.port, settings.phrase) == (2200, "crème brûlée")
    assert settings.data == tmp_path / "games"


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("prot = 22", 'no setting "prot". Did you mean port?'),
        ("[limits]\nmax_sessions = 2", "under no [heading], are: authorized_keys, "),
        ("port = 70000", 'port must be a whole number from 0 to 65535, not "70000"'),
        ("port = true", "port must be a whole number"),
        ("max_sessions = 0", "max_sessions must be a whole number, 1 or more"),
        ("login_seconds = inf", "login_seconds must be a number of seconds, above 0"),
        ("data = 3", "data must be a path"),
        ('data = "~no-such-user-here/x"', "data must be a path"),
        ('host = "a..b"', "host must be addresses of this machine"),
        ('public_address = "http://a.example"', "public_address must be a host, host:port"),
        ('phrase = ""', "phrase must be text with a letter or digit"),
        ("port = 1\nphrase = “curly”", "line 2"),
        ("port =\xa022", "no-break space"),
        ("port = 22".encode("utf-16")[:-1], "Save it as UTF-8"),
    ],
)
def test_a_mistake_names_the_key_and_what_is_allowed(tmp_path, content, said):
    with pytest.raises(Refusal, match=re.escape(said)) as refused:
        loaded(tmp_path, content)
    assert "bertha.toml" in refused.value.message


def test_a_mistaken_phrase_is_not_repeated(tmp_path):
    with pytest.raises(Refusal) as refused:
        loaded(tmp_path, "phrase = 19470312")
    assert "1947" not in refused.value.message.removeprefix(str(tmp_path))


def test_a_mistake_in_a_flag_or_variable_is_named_as_it_was_typed(tmp_path):
    assert "--max-sessions must be a whole" in cli("doctor", "--max-sessions", "lots").output
    assert "BERTHA_PHRASE must be text" in cli("doctor", env={"BERTHA_PHRASE": ""}).output
    assert "Did you mean BERTHA_PHRASE?" in cli("doctor", env={"BERTHA_PHRASES": "x"}).output
    assert "Cannot read" in cli("doctor", "--config", tmp_path / "missing").output


def test_room_for_a_crowd_is_room_for_it_to_log_in(tmp_path):
    assert loaded(tmp_path, "max_per_address = 900").max_pending_per_address == 900
    assert loaded(tmp_path, "max_sessions = 900\nmax_pending = 5").max_pending == 5


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("cards.example", ("cards.example", None)),
        ("203.0.113.7:22", ("203.0.113.7", 22)),
        ("2001:db8::1", ("2001:db8::1", None)),
        ("[2001:db8::1]:2200", ("2001:db8::1", 2200)),
    ],
)
def test_forms_of_the_public_address(text, parts):
    assert split_address(text) == parts


def test_every_setting_is_documented_and_every_limit_with_its_default():
    rows = dict(
        re.findall(r"^\| `(\w+)` \| (.*?) \|", (DOCS / "reference/settings.md").read_text(), re.M)
    )
    assert set(TYPES) <= set(rows)
    for name in Limits.__struct_fields__:
        assert rows[name] == str(getattr(Limits(), name))


@pytest.mark.parametrize(
    ("line", "key", "value"),
    [
        ("", "web_port", 8080),
        ('web_port = "off"', "web_port", None),
        ("web_port = 0", "web_port", 0),
        ('public_url = "HTTPS://example.org/cards/"', "public_url", "https://example.org/cards"),
        ('trusted_proxy = "127.0.0.1, [::1]"', "trusted_proxy", ("127.0.0.1", "::1")),
        ('trusted_proxy = ["10.0.0.0/8", "::1"]', "trusted_proxy", ("10.0.0.0/8", "::1")),
        ('host = ["127.0.0.1", "::1"]', "hosts", ["127.0.0.1", "::1"]),
        ('mail_from = "Bertha <b@example.org>"', "mail_from", "Bertha <b@example.org>"),
        ('backups = "Off"', "backups", None),
        ("backups = false", "backups", None),
    ],
)
def test_forms_of_a_value(tmp_path, line, key, value):
    assert getattr(loaded(tmp_path, line), key) == value


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("web_port = -1", "web_port must be a whole number from 0 to 65535"),
        ('public_url = "example.org"', "public_url must be a URL"),
        ('trusted_proxy = "proxy.lan"', "trusted_proxy must be IP addresses"),
        ("host = [1, 2]", "host must be addresses"),
        ('ntfy_server = "https://me:s3cret@example.org"', "with no topic or password"),
        ('ntfy_token = "s3cret s3cret"', "ntfy_token must be an access token"),
        ('smtp_url = "smtp://me:s3cret/x@example.org"', "smtp_url must be a URL"),
        ('smtp_url = "smtp://me:s3cret@example.org"', "smtp_url needs mail_from"),
        ('mail_from = "b@example.org\\nBcc: c@example.org"', "mail_from must be a mail address"),
    ],
)
def test_a_bad_value_is_named_and_no_secret_is_repeated(tmp_path, line, said):
    with pytest.raises(Refusal, match=re.escape(said)) as refused:
        loaded(tmp_path, line)
    assert "s3cret" not in refused.value.message


def test_on_a_mac_both_places_are_read_and_its_own_first(tmp_path, monkeypatch):
    library, dot_config = tmp_path / "Library", tmp_path / ".config"
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(folders.platformdirs, "user_config_path", lambda: library)
    monkeypatch.setattr(folders, "SERVICE_SETTINGS", tmp_path / "system.toml")
    for port, folder in enumerate((dot_config, library)):
        folder.mkdir()
        (folder / "big-bertha.toml").write_text(f"port = {port}")
        assert load({}).port == port
    assert ".config/big-bertha.toml is not read" in load({}).sources.warnings[0]


def test_a_file_that_points_away_from_the_games_says_where_they_are(tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "default_data", lambda: tmp_path)
    assert warnings_for(loaded(tmp_path, FILE)) == []
    (tmp_path / "bertha.sqlite3").touch()
    assert f"has no games, but {tmp_path} has" in warnings_for(loaded(tmp_path, FILE))[0]


@pytest.mark.parametrize("written", ["$GAMES/ours", "${GAMES}/ours"])
def test_a_variable_in_a_path_is_filled_in_and_hides_no_games(tmp_path, written):
    line, env = f'data = "{written}"', {"GAMES": "/home/nana"}
    assert loaded(tmp_path, line, env).data == Path("/home/nana/ours")
    for unset in ({}, {"GAMES": ""}):
        with pytest.raises(Refusal, match=r"needs \$\{?GAMES\}?, which is not set"):
            loaded(tmp_path, line, unset)
    assert loaded(tmp_path, 'data = "pay$day"').data == tmp_path / "pay$day"
    (tmp_path / written).mkdir(parents=True)
    with pytest.raises(Refusal, match="means /home/nana/ours, so move"):
        loaded(tmp_path, line, env)


def test_a_variable_of_the_hosts_own_near_a_new_setting_stops_nothing(tmp_path):
    [warning] = loaded(tmp_path, "", {"BERTHA_BACKUP": "games.zip"}).sources.warnings
    assert "Did you mean BERTHA_BACKUPS?" in warning
