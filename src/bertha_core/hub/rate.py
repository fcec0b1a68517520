"""Token buckets: a burst at once, then a steady rate."""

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
    """A bucket for each address."""

    def __init__(
        self, count: int, seconds: float, message: str, clock: Clock = SYSTEM_CLOCK
    ) -> None:
        self._clock = clock
        self._count, self._seconds, self._message = count, seconds, message
        self._buckets: dict[str, Bucket] = {}
        self._prune_at = 1000

    def check(self, address: str) -> None:
        if address in self._buckets and self._buckets[address].level < 1:
            raise Refusal("rate_limited", self._message)

    def spend(self, address: str) -> None:
        self.check(address)
        if len(self._buckets) >= self._prune_at:
            self._buckets = {key: each for key, each in self._buckets.items() if not each.is_full}
            self._prune_at = 1000 + 2 * len(self._buckets)
        fresh = Bucket(self._count, self._count / self._seconds, self._clock)
        self._buckets.setdefault(address, fresh).take()
