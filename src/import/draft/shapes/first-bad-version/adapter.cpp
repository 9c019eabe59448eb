// Supplies `isBadVersion`, which is true for version `bad` and all later versions.

namespace hidden { int bad; }

bool isBadVersion(int version) { return version >= hidden::bad; }

struct Adapter {
    int firstBadVersion(int n, int bad) {
        hidden::bad = bad;
        return Solution().firstBadVersion(n);
    }
};
