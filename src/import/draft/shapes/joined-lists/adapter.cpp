// Joins the lists, unless `intersectVal` is 0: after `skipB` nodes, list B continues at index `skipA` of list A.

struct Adapter {
    int getIntersectionNode(int intersectVal, ListNode* listA, ListNode* listB, int skipA, int skipB) {
        ListNode* shared = intersectVal ? after(listA, skipA) : nullptr;
        if (shared) (skipB ? after(listB, skipB - 1)->next : listB) = shared;
        std::vector<std::tuple<ListNode*, long long, ListNode*>> before;
        for (ListNode* node : {listA, listB}) {
            for (; node; node = node->next) before.emplace_back(node, node->val, node->next);
        }
        ListNode* found = Solution().getIntersectionNode(listA, listB);
        for (auto [node, val, link] : before) {
            if (node->val != val || node->next != link) reject("it changed the lists");
        }
        if (found && found != shared) reject("it returned a node that is not the first that the lists share");
        return found ? intersectVal : 0;
    }

    static ListNode* after(ListNode* node, int steps) {
        while (steps--) node = node->next;
        return node;
    }
};
