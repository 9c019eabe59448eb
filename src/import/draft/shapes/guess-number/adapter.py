"""Supplies `guess`: -1 for a number above `pick`, 1 for one below it, and 0 for `pick`."""


def guess(num: int) -> int:
    return (Adapter.pick > num) - (Adapter.pick < num)


class Adapter:
    pick: int

    def guessNumber(self, n: int, pick: int) -> int:
        Adapter.pick = pick
        return Solution().guessNumber(n)
