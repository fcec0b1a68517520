"""The rate limiter: a token bucket, which allows a burst at once and then a steady rate."""

from bertha_core.engine.refusal import Refusal
from bertha_core.hub.clock import SYSTEM_CLOCK, Clock


class Bucket:
    def __init__(self, burst: float, per_second: float, clock: Clock = SYSTEM_CLOCK) -> None:
        self._clock = clock
        self._burst = self._tokens = burst
        self._per_second = per_second
        self._filled = clock.monotonic()

    @property
    def level(self) -> float:
        now = self._clock.monotonic()
        self._tokens = min(self._burst, self._tokens + (now - self._filled) * self._per_second)
        self._filled = now
        return self._tokens

    @property
    def is_full(self) -> bool:
        return self.level >= self._burst

    def take(self) -> bool:
        if self.level < 1:
            return False
        self._tokens -= 1
        return True

    def charge(self, cost: float) -> float:
        """Pay for what has been used already. Gives the seconds until the debt is cleared."""
        self._tokens = self.level - cost
        return max(0, -self._tokens / self._per_second)

    async def wait(self) -> None:
        """Take a token, waiting for one if need be: the caller is slowed, never refused."""
        while not self.take():
            await self._clock.sleep((1 - self._tokens) / self._per_second)


class Allowance:
    """At most `count` in `seconds` for each key, such as an address. More are refused."""

    def __init__(
        self, count: int, seconds: float, message: str, clock: Clock = SYSTEM_CLOCK
    ) -> None:
        self._clock = clock
        self._count, self._seconds, self._message = count, seconds, message
        self._buckets: dict[str, Bucket] = {}

    def check(self, key: str) -> None:
        if key in self._buckets and self._buckets[key].level < 1:
            raise Refusal("rate_limited", self._message)

    def spend(self, key: str) -> None:
        self.check(key)
        if key not in self._buckets:
            self._buckets = {who: each for who, each in self._buckets.items() if not each.is_full}
            self._buckets[key] = Bucket(self._count, self._count / self._seconds, self._clock)
        self._buckets[key].take()


class Pacer:
    """Slows those who repeat something costly. Past their allowance they all wait in one line."""

    def __init__(self, count: int, seconds: float, line: Bucket, clock: Clock) -> None:
        self._allowance, self._line = Allowance(count, seconds, "", clock), line

    async def wait(self, key: str) -> None:
        try:
            self._allowance.spend(key)
        except Refusal:
            await self._line.wait()
