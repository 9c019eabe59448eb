"""Supplies `read4`, calls `read` on the same object once for each query, and checks each buffer."""


def read4(buf4: list[str]) -> int:
    chunk = Adapter.file[Adapter.at : Adapter.at + 4]
    Adapter.at += len(chunk)
    buf4[: len(chunk)] = chunk
    return len(chunk)


class Adapter:
    file: str
    at: int

    def read(self, file: str, queries: list[int]) -> list[int]:
        Adapter.file, Adapter.at = file, 0
        solution, counts = Solution(), []
        for n in queries:
            buf, wanted, file = [" "] * (n + 4), file[:n], file[n:]
            counts.append(solution.read(buf, n))
            if buf[: len(wanted)] != list(wanted):
                reject("the buffer does not hold the characters that it should have read")
        return counts
