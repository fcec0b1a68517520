"""The archive's work for the process pool: all that has to play a finished game again."""

from bertha_core.bots.review import final_views
from bertha_core.engine.view import View
from bertha_core.store.loading import Stored, played
from bertha_core.store.record import Record, record_of, write_record


def record_text(rows: Stored) -> str:
    return write_record(_record(rows))


def views_to_review(rows: Stored) -> list[View]:
    record = _record(rows)
    return final_views(len(record.names), record.rules, record.shuffler, record.steps)


def _record(rows: Stored) -> Record:
    return record_of(rows.state, played(rows).steps)
