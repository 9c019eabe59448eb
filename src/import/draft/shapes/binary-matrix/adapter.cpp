// Supplies `BinaryMatrix`, which allows 1000 calls of `get`.

// The counter is not a member, so that a copy of the matrix does not start its own count.
namespace hidden { int calls; }

class BinaryMatrix {
    const std::vector<std::vector<int>>* rows;

public:
    explicit BinaryMatrix(const std::vector<std::vector<int>>& rows) : rows(&rows) {}
    std::vector<int> dimensions() const { return {int(rows->size()), int(rows->front().size())}; }

    int get(int row, int col) const {
        if (++hidden::calls > 1000) reject("it called `get` more than 1000 times");
        if (std::size_t(row) >= rows->size() || std::size_t(col) >= rows->front().size()) {
            reject("it called `get` outside the matrix");
        }
        return (*rows)[row][col];
    }
};

struct Adapter {
    int leftMostColumnWithOne(std::vector<std::vector<int>>& mat) {
        hidden::calls = 0;
        BinaryMatrix matrix(mat);
        return Solution().leftMostColumnWithOne(matrix);
    }
};
