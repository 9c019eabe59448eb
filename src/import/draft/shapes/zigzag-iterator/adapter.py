"""The answer is the list of all the values that the iterator returns."""


class Adapter:
    def allItems(self, v1: list[int], v2: list[int]) -> list[int]:
        iterator, items = ZigzagIterator(v1, v2), []
        while iterator.hasNext():
            items.append(iterator.next())
        return items
