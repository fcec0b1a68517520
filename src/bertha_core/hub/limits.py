"""Every limit in one place. Each default is well above a large family behind one router."""

from typing import Annotated

from msgspec import Meta, Struct

Count = Annotated[int, Meta(ge=1)]
Seconds = Annotated[float, Meta(gt=0, le=86_400)]


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    max_sessions: Count = 500
    max_per_address: Count = 100
    max_pending: Count = 200
    max_pending_per_address: Count = 100
    login_seconds: Seconds = 120
    welcome_seconds: Seconds = 600
    keepalive_seconds: Seconds = 28
    stall_seconds: Seconds = 120
    max_channels: Count = 4
    packets_per_second: Annotated[int, Meta(ge=100)] = 1000
    tables_per_player: Count = 20
    new_players_per_hour: Count = 300
    guesses_per_ten_minutes: Count = 20
    requests_per_second: Count = 200
    chats_per_second: Count = 2
    name_length: Annotated[int, Meta(ge=8, le=40)] = 20
    chat_length: Count = 300
    line_bytes: Annotated[int, Meta(ge=1024)] = 16_384
    paste_length: Count = 2000
    json_depth: Annotated[int, Meta(ge=4, le=100)] = 16
    max_columns: Annotated[int, Meta(ge=80)] = 300
    max_rows: Annotated[int, Meta(ge=24)] = 100
    output_bytes: Annotated[int, Meta(ge=262_144)] = 1_048_576


class Timing(Struct, frozen=True):
    """How long the hub waits for things, in seconds."""

    idle: float = 120
    vote: float = 120
    dropped: float = 120
    removed: float = 120
    nudge: float = 30
    link: float = 600
    retry: float = 2
    clear_unstarted: float = 2 * 3600
    unload: float = 6 * 3600
    # How long a table stays in memory when nothing but its stored state matters.
    linger: float = 5
    inattentive: float = 60
    save_uptime: float = 60
    # For slow tables.
    clear_unstarted_slow: float = 14 * 86_400
    silence: float = 7 * 86_400
    longest_warning: float = 86_400
