"""Supplies `ArrayReader`, whose `get` returns 2^31 - 1 for an index outside `secret`."""


class ArrayReader:
    def __init__(self, items: list[int]) -> None:
        self._items = items

    def get(self, index: int) -> int:
        return self._items[index] if 0 <= index < len(self._items) else 2**31 - 1


class Adapter:
    def search(self, secret: list[int], target: int) -> int:
        return Solution().search(ArrayReader(secret), target)
