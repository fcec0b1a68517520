"""Who may play, as the settings have it."""

import logging

from bertha_core.hub.players.family import Family
from bertha_tui.server.key_list import KeyList
from bertha_tui.server.settings import Settings

log = logging.getLogger("bertha")


def family_of(settings: Settings) -> Family:
    if settings.has_made_up_phrase:
        return Family(settings.made_up_phrase, made_up=True, one_house=settings.is_for_one_house)
    if settings.authorized_keys is None:
        return Family(settings.phrase)
    keys = KeyList(settings.authorized_keys)
    for warning in keys.warnings:
        log.warning("warning: %s", warning)
    return Family(settings.phrase, keys.lists)


def access_in_words(settings: Settings) -> str:
    origins, ways = settings.sources.origins, []
    if settings.is_for_one_house:
        return "Family only: anyone in this house, and others by an invitation or the join phrase."
    if settings.has_made_up_phrase:
        return "Family only: they need an invitation or the join phrase."
    if settings.phrase:
        ways.append(f"an invitation or the join phrase (from {origins['phrase']})")
    if settings.authorized_keys:
        ways.append(f"a listed key (in {settings.authorized_keys})")
    if not ways:
        return "Open to anyone who can reach it."
    return f"Family only: they need {', or '.join(ways)}."
