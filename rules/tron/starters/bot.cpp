// A tron bot that moves to where it has the most room.
#include "arena.hpp"

constexpr int ENOUGH_ROOM = 200;

constexpr struct {
    const char *dir;
    int dx, dy;
} steps[] = {{"up", 0, -1}, {"right", 1, 0}, {"down", 0, 1}, {"left", -1, 0}};

struct Board {
    int width, height;
    bool wrap;
    std::vector<std::string> rows; // rows[y][x] is '.' where the cell is free

    explicit Board(const Json &view) : width(view["width"].integer()), height(view["height"].integer()), wrap(view["wrap"].flag()) {
        for (const Json &row : view["rows"]) rows.emplace_back(row.text());
    }

    // fill takes up to limit free cells that can be reached from (x, y), and counts them.
    int fill(int x, int y, int limit) {
        if (wrap) x = (x + width) % width, y = (y + height) % height;
        if (limit == 0 || x < 0 || x >= width || y < 0 || y >= height || rows[y][x] != '.') return 0;
        rows[y][x] = '#';
        int room = 1;
        for (auto step : steps) room += fill(x + step.dx, y + step.dy, limit - room);
        return room;
    }
};

std::string choose(const Json &view, [[maybe_unused]] const Json &match) {
    const Json &head = view["bikes"][view["you"].integer()]["head"];
    std::string best;
    int most = -1;
    for (auto step : steps) {
        int room = Board(view).fill(head["x"].integer() + step.dx, head["y"].integer() + step.dy, ENOUGH_ROOM);
        if (room > most) best = step.dir, most = room;
    }
    return R"({"dir":")" + best + R"("})";
}

int main() { return play(choose); }
