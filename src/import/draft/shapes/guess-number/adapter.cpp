// Supplies `guess`: -1 for a number above `pick`, 1 for one below it, and 0 for `pick`.

namespace hidden { int pick; }

int guess(int num) { return (hidden::pick > num) - (hidden::pick < num); }

struct Adapter {
    int guessNumber(int n, int pick) {
        hidden::pick = pick;
        return Solution().guessNumber(n);
    }
};
