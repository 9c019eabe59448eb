"""The answer is the list of all the values that the iterator returns."""


class Adapter:
    def allItems(self, nestedList: list[NestedInteger]) -> list[int]:
        iterator, items = NestedIterator(nestedList), []
        while iterator.hasNext():
            items.append(iterator.next())
        return items
