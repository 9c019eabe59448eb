package verdikt.supplied;

import java.util.ArrayList;
import java.util.List;

/** LeetCode's integer or list of the same. */
public class NestedInteger {
    private final List<NestedInteger> list = new ArrayList<>();
    private Integer integer;

    public NestedInteger() {}

    public NestedInteger(int value) {
        integer = value;
    }

    public boolean isInteger() {
        return integer != null;
    }

    public Integer getInteger() {
        return integer;
    }

    public void setInteger(int value) {
        integer = value;
        list.clear();
    }

    public void add(NestedInteger item) {
        integer = null;
        list.add(item);
    }

    public List<NestedInteger> getList() {
        return list;
    }
}
