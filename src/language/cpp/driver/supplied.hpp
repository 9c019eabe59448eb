// LeetCode's `NestedInteger`: an integer, or a list whose items are again integers or lists.
//
// The class is in a namespace, so that a solution can define its own. If the solution does not, verdikt
// adds a `using` declaration. verdikt also generates `TreeNode` and the other node types in this namespace.

#ifndef VERDIKT_SUPPLIED_HPP
#define VERDIKT_SUPPLIED_HPP

#include <optional>
#include <vector>

namespace verdikt::supplied {

class NestedInteger {
public:
    NestedInteger() = default;
    NestedInteger(int value) : integer(value) {}
    bool isInteger() const { return integer.has_value(); }
    int getInteger() const { return integer.value_or(0); }
    std::vector<NestedInteger>& getList() { return list; }
    const std::vector<NestedInteger>& getList() const { return list; }

    void setInteger(int value) {
        integer = value;
        list.clear();
    }

    void add(const NestedInteger& item) {
        integer.reset();
        list.push_back(item);
    }

private:
    std::optional<int> integer;
    std::vector<NestedInteger> list;
};

}  // namespace verdikt::supplied

#endif
