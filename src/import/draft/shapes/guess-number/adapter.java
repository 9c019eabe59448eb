// Supplies `guess`: -1 for a number above `pick`, 1 for one below it, and 0 for `pick`.

class GuessGame {
    int guess(int num) {
        return Integer.compare(Adapter.pick, num);
    }
}

class Adapter {
    static int pick;

    int guessNumber(int n, int pick) {
        Adapter.pick = pick;
        return new Solution().guessNumber(n);
    }
}
