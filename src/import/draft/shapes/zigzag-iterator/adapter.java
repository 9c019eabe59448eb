// The answer is the list of all the values that the iterator returns.

class Adapter {
    List<Integer> allItems(List<Integer> v1, List<Integer> v2) {
        ZigzagIterator iterator = new ZigzagIterator(v1, v2);
        List<Integer> items = new ArrayList<>();
        while (iterator.hasNext()) items.add(iterator.next());
        return items;
    }
}
