// The answer is the list of all the values that the iterator returns.

struct Adapter {
    std::vector<int> allItems(std::vector<NestedInteger>& nestedList) {
        NestedIterator iterator(nestedList);
        std::vector<int> items;
        while (iterator.hasNext()) items.push_back(iterator.next());
        return items;
    }
};
