// Supplies `ArrayReader`, whose `get` returns 2^31 - 1 for an index outside `secret`.

class ArrayReader {
    const std::vector<int>& items;

public:
    explicit ArrayReader(const std::vector<int>& items) : items(items) {}
    int get(int index) const { return std::size_t(index) < items.size() ? items[index] : INT_MAX; }
};

struct Adapter {
    int search(std::vector<int>& secret, int target) {
        ArrayReader reader(secret);
        return Solution().search(reader, target);
    }
};
