"""What each setting may be, and the sentence that says so when it is something else."""

import re
from collections.abc import Callable
from email.headerregistry import Address
from ipaddress import IPv6Address, ip_network
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import msgspec
from msgspec.inspect import FloatType, IntType, UnionType, type_info

from bertha_core.engine.refusal import Refusal, quoted

# Settings as a file would give them.
Values = dict[str, str | bool | int | float]
# Never printed or logged. The mail server's URL can hold a password.
SECRETS = ("phrase", "ntfy_token", "smtp_url")
PATHS = ("data", "hostkeys", "authorized_keys", "relay_socket", "backups")
MAY_BE_OFF = ("backups", "web_port")
_LISTS = ("host", "trusted_proxy")
_OFF = ("off", "false", "no", "none", "0")
_ON = ("on", "true", "yes", "1")
_HOST_AND_PORT = re.compile(r"(?:\[(?P<v6>[^]]+)]|(?P<name>\w[\w.-]*))(?::(?P<port>[0-9]{1,5}))?")


def checked(key: str, kind: Any, value: object, where: str) -> Any:
    """The value as the setting's type. A path stays text. `where` names it in a refusal."""
    try:
        if kind is bool:
            return {**dict.fromkeys(_OFF, False), **dict.fromkeys(_ON, True)}[_word(value)]
        if key == "web_port" and _word(value) in _OFF and _word(value) != "0":
            return None
        if key not in _TEXTS:
            if value is None or str(value).lower() == "null":
                raise ValueError("no value")
            return msgspec.convert(value, kind, strict=False)
        if key == "backups" and _word(value) in _OFF:
            return None
        if key == "backups" and _word(value) in _ON:
            raise ValueError("not meant as a folder's name")
        if key in _LISTS and isinstance(value, list) and value:
            value = ", ".join(msgspec.convert(value, list[str]))
        text = msgspec.convert(value, str).strip()
        if "\0" in text or not (text or key == "host"):
            raise ValueError("empty")
        return _TEXTS[key].read(text)
    except (msgspec.ValidationError, ValueError, KeyError):
        raise _bad_value(key, kind, value, where) from None


def _word(value: object) -> str:
    return str(value).strip().lower()


def _bad_value(key: str, kind: Any, value: object, where: str) -> Refusal:
    allowed = _TEXTS[key].allowed if key in _TEXTS else _allowed_by_type(kind)
    allowed += ', or "off"' * (key == "web_port")
    if key in SECRETS or "ntfy" in key or "@" in str(value):
        return Refusal("bad_setting", f"{where} must be {allowed}.")
    return Refusal("bad_setting", f"{where} must be {allowed}, not {quoted(str(value))}.")


def key_named(written: str) -> str:
    return written.lower().replace("-", "_")


def addresses_in(text: str) -> list[str]:
    return text.replace(",", " ").replace("[", "").replace("]", "").split()


def split_address(text: str) -> tuple[str, int | None]:
    """`host`, `host:port`, `2001:db8::1` or `[2001:db8::1]:port`; else a ValueError."""
    if not (found := _HOST_AND_PORT.fullmatch(text)):
        return str(IPv6Address(text)), None
    port = int(found["port"]) if found["port"] else None
    if port is not None and not 0 < port < 65536:
        raise ValueError("no such port")
    return found["name"] or str(IPv6Address(found["v6"])), port


def _host(text: str) -> str:
    for each in addresses_in(text):
        each.encode("idna")
    return text


def _public_address(text: str) -> str:
    split_address(text)
    return text


def _phrase(text: str) -> str:
    if not any(char.isalnum() for char in text):
        raise ValueError("nothing to type")
    return text


def _proxies(text: str) -> tuple[str, ...]:
    if not (addresses := addresses_in(text)):
        raise ValueError("empty")
    for each in addresses:
        ip_network(each, strict=False)
    return tuple(addresses)


def _url(text: str, *schemes: str) -> str:
    parts = urlsplit(text)
    if parts.scheme not in schemes or not parts.hostname or parts.port == 0:
        raise ValueError("no scheme or no host")
    if parts.query or parts.fragment or " " in text or not text.isprintable():
        raise ValueError("more than an address")
    parts.hostname.encode("idna")
    return parts._replace(path=parts.path.rstrip("/")).geturl()


def _web_url(text: str) -> str:
    if "@" in urlsplit(text).netloc:
        raise ValueError("a password would be shown to players")
    return _url(text, "http", "https")


def _ntfy_server(text: str) -> str:
    if urlsplit(text).path.strip("/"):
        raise ValueError("ntfy would publish each player's secret topic on this one")
    return _web_url(text)


def _smtp_url(text: str) -> str:
    if urlsplit(text).path.strip("/"):
        raise ValueError("a slash in the password has cut the address short")
    return _url(text, "smtp", "smtps", "smtp+plain")


def _token(text: str) -> str:
    if not re.fullmatch(r"[!-~]+", text):
        raise ValueError("cannot go in a header")
    return text


def sender_in(text: str) -> Address:
    """`cards@example.org`, or that in angle brackets after any name; else a ValueError."""
    found = re.fullmatch(r"(?:([^<>]*)<)?\s*([\w.'+=-]+)@([^@\s<>]+)\s*(?(1)>)", text)
    if not (found and text.isprintable() and found[2].isascii()):
        raise ValueError("not a mail address")
    name = (found[1] or "").strip().strip('"')
    return Address(name, found[2], found[3].encode("idna").decode())


def _sender(text: str) -> str:
    sender_in(text)
    return text


class _TextSetting(NamedTuple):
    """What a setting may be, in words, and the function that checks and tidies it."""

    allowed: str
    read: Callable[[str], object] = str


_TEXTS = dict.fromkeys(PATHS, _TextSetting("a path")) | {
    "backups": _TextSetting('a path, or "off"'),
    "host": _TextSetting('addresses of this machine, such as "127.0.0.1, ::1"', _host),
    "public_address": _TextSetting("a host, host:port or [IPv6]:port", _public_address),
    "phrase": _TextSetting("text with a letter or digit in it, in quotes in a file", _phrase),
    "relay_user": _TextSetting("the name of a user of this machine"),
    "public_url": _TextSetting("a URL such as https://cards.example.org", _web_url),
    "trusted_proxy": _TextSetting('IP addresses or networks, such as "127.0.0.1, ::1"', _proxies),
    "ntfy_server": _TextSetting(
        "the server alone, with no topic or password in it, such as https://ntfy.sh", _ntfy_server
    ),
    "ntfy_token": _TextSetting("an access token, with no spaces", _token),
    "smtp_url": _TextSetting(
        "a URL such as smtp://user:password@mail.example.org:587, or the same with smtps://, "
        "with any / ? # or space in the password written as %2F %3F %23 or %20",
        _smtp_url,
    ),
    "mail_from": _TextSetting("a mail address, such as cards@example.org", _sender),
}


def _allowed_by_type(kind: Any) -> str:
    if kind is bool:
        return "true or false"
    info = type_info(kind)
    if isinstance(info, UnionType):  # A number that may be left unset.
        info = info.types[0]
    match info:
        case IntType(ge=least, le=None):
            return f"a whole number, {least} or more"
        case IntType(ge=least, le=most):
            return f"a whole number from {least} to {most}"
        case FloatType(le=longest):
            return f"a number of seconds, above 0 and up to {longest:g}"
    raise AssertionError(kind)
