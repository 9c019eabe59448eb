// Supplies `read4`, calls `read` on the same object once for each query, and checks each buffer.

namespace hidden { std::string_view unread; }

int read4(char* buf4) {
    int count = hidden::unread.copy(buf4, 4);
    hidden::unread.remove_prefix(count);
    return count;
}

struct Adapter {
    std::vector<int> read(std::string file, std::vector<int>& queries) {
        std::string_view rest = hidden::unread = file;
        Solution solution = Solution();
        std::vector<int> counts;
        for (int n : queries) {
            std::string buf(n + 4, ' '), wanted(rest.substr(0, n));
            counts.push_back(solution.read(buf.data(), n));
            if (buf.substr(0, wanted.size()) != wanted) {
                reject("the buffer does not hold the characters that it should have read");
            }
            rest.remove_prefix(wanted.size());
        }
        return counts;
    }
};
