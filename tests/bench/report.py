"""The benchmark's figures, and each as a ratio beside its target."""

from tests.bench.isolation import FEW_GAMES, MANY_GAMES, NUISANCES
from tests.bench.subjects import Bertha, Floor, Peer


def targets(ours, peer, sizes):
    """Each figure, what it is a ratio to, the value of that, and the most that the ratio may be."""

    def to_peer(figure, limit, theirs=None):
        return figure, "the peer's key" if theirs else "the peer", peer.get(theirs or figure), limit

    def to_own(figure, limit, name, base):
        return figure, name, ours.get(base), limit

    def to_quiet(figure, limit):
        return to_own(figure, limit, "a quiet server", "move, quiet, p95, ms")

    for size in sizes:
        yield to_peer(f"key, median, ms, {size}", 0.5 if size == 4 else 0.3)
        yield to_peer(f"key, p99, ms, {size}, reconnecting", 1)
        yield to_peer(f"connect, median, ms, {size}", 1)
        yield to_peer(f"move, median, ms, {size}", 1, f"key, median, ms, {size}")
    most = sizes[-1]
    yield to_peer("longest stall, ms", 3, f"key, p99, ms, {most}, reconnecting")
    yield to_peer("bytes a key", 0.25)
    yield to_peer("idle CPU, %", 0.1)
    yield to_peer("MiB a connection", 3)
    yield "idle bytes", "one byte", 1, 0
    yield to_own("memory after wear, MiB", 1.15, "after a warm-up", "memory warmed up, MiB")
    yield to_own("key, p99, ms, experts", 2, "without them", f"key, p99, ms, {most}")
    yield to_quiet("move beside a backup, p95, ms", 3)
    for kind, count in NUISANCES:
        yield to_quiet(f"move beside {count} {kind}, p95, ms", 3 if count == 1 else 8)
    for request in ("tables", "history", "standings"):
        many, few = (f"{request}, CPU, ms, {games} games" for games in (MANY_GAMES, FEW_GAMES))
        yield to_own(many, 2, f"{FEW_GAMES} games", few)


def report(results, sizes):
    ours, peer, echo = (results.get(each.name, {}) for each in (Bertha, Peer, Floor))
    print("\n| figure | Big Bertha | peer | echo | ratio to the echo |\n|---|--:|--:|--:|--:|")
    for figure, value in ours.items():
        others = [f"{each[figure]:,.2f}" if figure in each else "" for each in (peer, echo)]
        # The echo has no game, so any other time is set beside its key.
        floor = echo.get(figure, echo.get(f"key, median, ms, {sizes[-1]}"))
        ratio = f"{value / floor:.1f}" if floor and ", ms" in figure else ""
        print(f"| {figure} | {value:,.2f} | {' | '.join(others)} | {ratio} |")

    print("\n| figure | ratio | to | at most | |\n|---|--:|---|--:|---|")
    for figure, name, base, limit in targets(ours, peer, sizes):
        if base and figure in ours:
            ratio = ours[figure] / base
            verdict = "met" if ratio <= limit else "MISSED"
            print(f"| {figure} | {ratio:.2f} | {name} | {limit} | {verdict} |")
