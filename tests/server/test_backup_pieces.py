import sqlite3
from contextlib import closing

from bertha_core.store.database import read_only
from bertha_tui.server.backup import making


def test_a_copy_in_pieces_is_of_one_instant_though_moves_are_saved_between(tmp_path, monkeypatch):
    with closing(sqlite3.connect(tmp_path / "games", isolation_level=None)) as server:
        server.execute("PRAGMA journal_mode = WAL")
        server.execute("CREATE TABLE steps AS SELECT zeroblob(4000000)")
        syncs = []

        def save_a_move(descriptor):
            syncs.append(descriptor)
            assert len(syncs) < 10, "the copy keeps starting again"
            server.execute("INSERT INTO steps VALUES (1)")

        monkeypatch.setattr(making.os, "fsync", save_a_move)
        with closing(read_only(tmp_path / "games")) as reader:
            copied = making.snapshot(reader, tmp_path)
            assert reader.execute("SELECT count(*) FROM steps").fetchone() == (1 + len(syncs),)
    assert len(syncs) == 4
    with closing(read_only(copied)) as copy:
        assert copy.execute("SELECT count(*) FROM steps").fetchone() == (1,)
