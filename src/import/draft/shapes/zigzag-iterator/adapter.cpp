// The answer is the list of all the values that the iterator returns.

struct Adapter {
    std::vector<int> allItems(std::vector<int>& v1, std::vector<int>& v2) {
        ZigzagIterator iterator(v1, v2);
        std::vector<int> items;
        while (iterator.hasNext()) items.push_back(iterator.next());
        return items;
    }
};
