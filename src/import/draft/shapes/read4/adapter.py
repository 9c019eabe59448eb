"""Supplies `read4`, and checks the buffer. The buffer has extra room, so the last chunk may go past `n`."""


def read4(buf4: list[str]) -> int:
    chunk = Adapter.file[Adapter.at : Adapter.at + 4]
    Adapter.at += len(chunk)
    buf4[: len(chunk)] = chunk
    return len(chunk)


class Adapter:
    file: str
    at: int

    def read(self, file: str, n: int) -> int:
        Adapter.file, Adapter.at = file, 0
        buf = [" "] * (n + 4)
        count = Solution().read(buf, n)
        if buf[: min(n, len(file))] != list(file[:n]):
            reject("the buffer does not hold the characters that it should have read")
        return count
