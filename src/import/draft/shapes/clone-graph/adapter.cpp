// Checks that the solution leaves the original graph unchanged.

struct Adapter {
    Node* cloneGraph(Node* node) {
        std::map<Node*, std::pair<long long, std::vector<Node*>>> before;
        std::vector<Node*> waiting;
        if (node) waiting.push_back(node);
        while (!waiting.empty()) {
            Node* current = waiting.back();
            waiting.pop_back();
            if (before.count(current)) continue;
            before[current] = {current->val, current->neighbors};
            waiting.insert(waiting.end(), current->neighbors.begin(), current->neighbors.end());
        }
        Node* copy = Solution().cloneGraph(node);
        for (const auto& [current, fields] : before) {
            if (current->val != fields.first || current->neighbors != fields.second) {
                reject("it left the original graph changed");
            }
        }
        return copy;
    }
};
