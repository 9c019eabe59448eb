// Supplies `isBadVersion`, which is true for version `bad` and all later versions.

class VersionControl {
    boolean isBadVersion(int version) {
        return version >= Adapter.bad;
    }
}

class Adapter {
    static int bad;

    int firstBadVersion(int n, int bad) {
        Adapter.bad = bad;
        return new Solution().firstBadVersion(n);
    }
}
