// The answer is the list of all the values that the iterator returns.

class Adapter {
    List<Integer> allItems(List<NestedInteger> nestedList) {
        NestedIterator iterator = new NestedIterator(nestedList);
        List<Integer> items = new ArrayList<>();
        while (iterator.hasNext()) items.add(iterator.next());
        return items;
    }
}
