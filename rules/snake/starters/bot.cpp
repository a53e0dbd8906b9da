// A snake that heads for food, but not into a dead end.
#include <algorithm>
#include <climits>

#include "arena.hpp"

constexpr int CRAMPED = 1000, RISKY = 500;

constexpr struct {
    const char *dir;
    int dx, dy;
} steps[] = {{"up", 0, -1}, {"right", 1, 0}, {"down", 0, 1}, {"left", -1, 0}};

int distance(int x, int y, const Json &point) { return std::abs(x - point["x"].integer()) + std::abs(y - point["y"].integer()); }

struct Board {
    int width, height;
    bool wrap;
    std::vector<char> taken; // at y * width + x

    explicit Board(const Json &view)
        : width(view["width"].integer()), height(view["height"].integer()), wrap(view["wrap"].flag()), taken(width * height) {
        for (const Json &snake : view["snakes"]) {
            if (!snake["alive"].flag()) continue; // a dead snake blocks nothing
            const Json &body = snake["body"];     // head first; the last segment moves out of the way
            for (size_t i = 0; i + 1 < body.size(); i++) taken[body[i]["y"].integer() * width + body[i]["x"].integer()] = true;
        }
    }

    // fill takes up to limit free cells that can be reached from (x, y), and counts them.
    int fill(int x, int y, int limit) {
        if (wrap) x = (x + width) % width, y = (y + height) % height;
        if (limit == 0 || x < 0 || x >= width || y < 0 || y >= height || taken[y * width + x]) return 0;
        taken[y * width + x] = true;
        int room = 1;
        for (auto step : steps) room += fill(x + step.dx, y + step.dy, limit - room);
        return room;
    }
};

// cost says how bad it is to move to (x, y).
int cost(const Json &view, const Json &me, int x, int y) {
    Board board(view);
    int total = board.width + board.height, needed = 2 * me["body"].size();
    for (const Json &food : view["food"]) total = std::min(total, distance(x, y, food));
    for (const Json &snake : view["snakes"])
        if (&snake != &me && snake["alive"].flag() && distance(x, y, snake["body"][0]) == 1) total += RISKY;
    return total + CRAMPED * (needed - board.fill(x, y, needed));
}

std::string choose(const Json &view, [[maybe_unused]] const Json &match) {
    const Json &me = view["snakes"][view["you"].integer()], &head = me["body"][0];
    std::string best;
    int least = INT_MAX;
    for (auto step : steps) {
        int total = cost(view, me, head["x"].integer() + step.dx, head["y"].integer() + step.dy);
        if (total < least) best = step.dir, least = total;
    }
    return R"({"dir":")" + best + R"("})";
}

int main() { return play(choose); }
