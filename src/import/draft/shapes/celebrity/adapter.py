"""Supplies `knows`, which looks up its answer in `graph`."""


def knows(a: int, b: int) -> bool:
    if min(a, b) < 0 or max(a, b) >= len(Adapter.graph):
        reject("it asked `knows` about nobody of the party")
    return Adapter.graph[a][b] == 1


class Adapter:
    graph: list[list[int]]

    def findCelebrity(self, graph: list[list[int]]) -> int:
        Adapter.graph = graph
        return Solution().findCelebrity(len(graph))
