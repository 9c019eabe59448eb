// Supplies `read4`, calls `read` on the same object once for each query, and checks each buffer.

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

    List<Integer> read(String file, int[] queries) {
        Adapter.file = file;
        at = 0;
        Solution solution = new Solution();
        List<Integer> counts = new ArrayList<>();
        for (int n : queries) {
            char[] buf = new char[n + 4];
            counts.add(solution.read(buf, n));
            int wanted = Math.min(n, file.length());
            if (!file.startsWith(new String(buf, 0, wanted))) {
                reject("the buffer does not hold the characters that it should have read");
            }
            file = file.substring(wanted);
        }
        return counts;
    }
}
