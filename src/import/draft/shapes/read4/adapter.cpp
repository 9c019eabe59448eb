// Supplies `read4`, and checks the buffer. The buffer has extra room, so the last chunk may go past `n`.

namespace hidden { std::string_view unread; }

int read4(char* buf4) {
    int count = hidden::unread.copy(buf4, 4);
    hidden::unread.remove_prefix(count);
    return count;
}

struct Adapter {
    int read(std::string file, int n) {
        hidden::unread = file;
        std::string buf(n + 4, ' '), wanted = file.substr(0, n);
        int count = Solution().read(buf.data(), n);
        if (buf.substr(0, wanted.size()) != wanted) {
            reject("the buffer does not hold the characters that it should have read");
        }
        return count;
    }
};
