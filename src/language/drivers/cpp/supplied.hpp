// LeetCode's node types. A solution is given those that it does not define itself.

#ifndef VERDIKT_SUPPLIED_HPP
#define VERDIKT_SUPPLIED_HPP

#include <optional>
#include <vector>

namespace verdikt::supplied {

struct TreeNode {
    int val;
    TreeNode* left;
    TreeNode* right;
    TreeNode(int x = 0, TreeNode* l = nullptr, TreeNode* r = nullptr) : val(x), left(l), right(r) {}
};

struct ListNode {
    int val;
    ListNode* next;
    ListNode(int x = 0, ListNode* rest = nullptr) : val(x), next(rest) {}
};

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
