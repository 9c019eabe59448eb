package verdikt.supplied;

import java.util.ArrayList;
import java.util.List;

/**
 * LeetCode's class for an integer, or a list whose items are again integers or lists. A solution that
 * does not define this class can use this one without an import.
 */
public class NestedInteger {
    private final List<NestedInteger> list = new ArrayList<>();
    /** This is null if the object is a list. */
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
