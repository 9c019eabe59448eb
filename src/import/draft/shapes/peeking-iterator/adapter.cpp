// Gives the solution an iterator over `nums`.

class Iterator {
    // The values are shared, because some solutions peek by copying the iterator.
    std::shared_ptr<const std::vector<int>> items;
    std::size_t at = 0;

public:
    Iterator(const std::vector<int>& nums) : items(std::make_shared<std::vector<int>>(nums)) {}
    bool hasNext() const { return at < items->size(); }

    int next() {
        if (!hasNext()) reject("it called `next` at the iterator's end");
        return (*items)[at++];
    }
};
