// Gives the solution only the node with the value `node`. The answer is the whole list after the call.

struct Adapter {
    ListNode* deleteNode(std::vector<int>& head, int node) {
        std::vector<ListNode*> nodes;
        for (int value : head) nodes.push_back(new ListNode(value));
        for (std::size_t at = 1; at < nodes.size(); at++) nodes[at - 1]->next = nodes[at];
        Solution().deleteNode(nodes.at(std::find(head.begin(), head.end(), node) - head.begin()));
        return nodes[0];
    }
};
