"""Where a connection comes from, and the device that it has proved to be."""

from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from msgspec import Struct

from bertha_core.hub.players.devices import Device

# Not `is_private`, which also takes in networks that strangers share, or that are for examples.
_HOME_NETWORKS = [
    ip_network(each)
    for each in (
        "127.0.0.0/8", "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "169.254.0.0/16",
        "::1/128", "fc00::/7", "fe80::/10",
    )
]  # fmt: skip


class Visitor(Struct, frozen=True):
    """Whoever is at the other end of a connection.

    `key` is the fingerprint of an SSH key that they have signed with. `browser` is the hash of a
    browser's random cookie: that is remembered as a key is, but its player stays a guest.
    `in_house` is true of one who came directly, and not by a proxy, from a home network.
    `agent` says what the device is, such as "Safari on iPhone".
    """

    address: str
    key: str | None = None
    browser: str | None = None
    in_house: bool = False
    agent: str = ""

    @property
    def household(self) -> str:
        return household(self.address)

    @property
    def device(self) -> Device | None:
        if self.key:
            return Device("key", self.key)
        return Device("browser", self.browser) if self.browser else None


def parsed_address(address: str) -> IPv4Address | IPv6Address | None:
    """The address without its zone, and as IPv4 if it is that in an IPv6 wrapping."""
    try:
        parsed = ip_address(address.partition("%")[0])
    except ValueError:
        return None
    return (parsed.ipv4_mapped or parsed) if isinstance(parsed, IPv6Address) else parsed


def household(address: str) -> str:
    """The unit that limits and bans count by: an IPv4 address, or the /64 of an IPv6 one."""
    parsed = parsed_address(address)
    if isinstance(parsed, IPv6Address):
        return str(ip_network((parsed, 64), strict=False))
    return str(parsed or address)


def is_home_network(address: str) -> bool:
    parsed = parsed_address(address)
    return parsed is not None and any(parsed in network for network in _HOME_NETWORKS)
