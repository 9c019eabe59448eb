// Supplies `read4`, and checks the buffer. The buffer has extra room, so the last chunk may go past `n`.

class Reader4 {
    int read4(char[] buf4) {
        int start = Adapter.at;
        Adapter.at = Math.min(start + 4, Adapter.file.length());
        Adapter.file.getChars(start, Adapter.at, buf4, 0);
        return Adapter.at - start;
    }
}

class Adapter {
    static String file;
    static int at;

    int read(String file, int n) {
        Adapter.file = file;
        at = 0;
        char[] buf = new char[n + 4];
        int count = new Solution().read(buf, n);
        if (!file.startsWith(new String(buf, 0, Math.min(n, file.length())))) {
            reject("the buffer does not hold the characters that it should have read");
        }
        return count;
    }
}
