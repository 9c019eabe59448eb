// The lock's string search as it is usually written in C++. The benchmark of edits saves and judges it.

class Solution {
public:
    int openLock(vector<string>& deadends, string target) {
        unordered_set<string> seen(deadends.begin(), deadends.end());
        if (!seen.insert("0000").second) return -1;
        queue<pair<string, int>> waiting;
        for (waiting.emplace("0000", 0); !waiting.empty(); waiting.pop()) {
            auto [state, moves] = waiting.front();
            if (state == target) return moves;
            for (int wheel = 0; wheel < 4; wheel++) {
                for (int steps : {1, 9}) {
                    string next = state;
                    next[wheel] = '0' + (next[wheel] - '0' + steps) % 10;
                    if (seen.insert(next).second) waiting.emplace(next, moves + 1);
                }
            }
        }
        return -1;
    }
};
