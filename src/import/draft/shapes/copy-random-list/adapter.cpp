// Checks that the solution leaves the original list unchanged.

struct Adapter {
    Node* copyRandomList(Node* head) {
        std::vector<std::tuple<Node*, long long, Node*, Node*>> before;
        for (Node* node = head; node; node = node->next) before.emplace_back(node, node->val, node->next, node->random);
        Node* copy = Solution().copyRandomList(head);
        for (auto [node, val, next, random] : before) {
            if (node->val != val || node->next != next || node->random != random) {
                reject("it left the original list changed");
            }
        }
        return copy;
    }
};
