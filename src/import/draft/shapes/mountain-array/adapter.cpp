// Supplies `MountainArray`, which allows 100 calls of `get`.

// The counter is not a member, so that a copy of the array does not start its own count.
namespace hidden { int calls; }

class MountainArray {
    const std::vector<int>* items;

public:
    explicit MountainArray(const std::vector<int>& items) : items(&items) {}
    int length() const { return items->size(); }

    int get(int index) const {
        if (++hidden::calls > 100) reject("it called `get` more than 100 times");
        if (index < 0 || index >= length()) reject("it called `get` outside the array");
        return (*items)[index];
    }
};

struct Adapter {
    int findInMountainArray(std::vector<int>& mountainArr, int target) {
        hidden::calls = 0;
        MountainArray mountain(mountainArr);
        return Solution().findInMountainArray(target, mountain);
    }
};
