"""Who may play, as the settings have it."""

import logging

from bertha_core.hub.players.auth import Family
from bertha_tui.server.key_list import KeyList
from bertha_tui.server.settings import Settings

log = logging.getLogger("bertha")


def family_of(settings: Settings) -> Family:
    if settings.authorized_keys is None:
        return Family(settings.phrase)
    keys = KeyList(settings.authorized_keys)
    for warning in keys.warnings:
        log.warning("warning: %s", warning)
    return Family(settings.phrase, keys.lists)


def access_in_words(settings: Settings) -> str:
    origins, ways = settings.sources.origins, []
    if settings.phrase:
        ways.append(f"the join phrase (from {origins['phrase']})")
    if settings.authorized_keys:
        ways.append(f"a listed key (in {settings.authorized_keys})")
    if not ways:
        return "Open to anyone who can reach it."
    return f"Family only: they need {' or '.join(ways)}."
