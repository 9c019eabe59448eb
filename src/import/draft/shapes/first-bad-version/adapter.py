"""Supplies `isBadVersion`, which is true for version `bad` and all later versions."""


def isBadVersion(version: int) -> bool:
    return version >= Adapter.bad


class Adapter:
    bad: int

    def firstBadVersion(self, n: int, bad: int) -> int:
        Adapter.bad = bad
        return Solution().firstBadVersion(n)
