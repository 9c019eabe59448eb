// Supplies `ArrayReader`, whose `get` returns 2^31 - 1 for an index outside `secret`.

interface ArrayReader {
    int get(int index);
}

class Adapter {
    int search(int[] secret, int target) {
        ArrayReader reader = index -> 0 <= index && index < secret.length ? secret[index] : Integer.MAX_VALUE;
        return new Solution().search(reader, target);
    }
}
