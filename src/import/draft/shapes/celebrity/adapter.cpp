// Supplies `knows`, which looks up its answer in `graph`.

namespace hidden { const std::vector<std::vector<int>>* graph; }

bool knows(int a, int b) {
    if (std::max<std::size_t>(a, b) >= hidden::graph->size()) reject("it asked `knows` about nobody of the party");
    return (*hidden::graph)[a][b];
}

struct Adapter {
    int findCelebrity(std::vector<std::vector<int>>& graph) {
        hidden::graph = &graph;
        return Solution().findCelebrity(graph.size());
    }
};
