// A brawler that circles the nearest enemy and throws at it.
#include <cmath>

#include "arena.hpp"

constexpr double DRIFT = 0.6;                 // a fireball starts with its thrower's velocity, so aim against that
constexpr double DEGREES = 57.29577951308232; // in a radian

std::string choose(const Json &view, [[maybe_unused]] const Json &match) {
    const Json &me = view["players"][view["you"].integer()];
    std::string action = "{}";
    double nearest = INFINITY;
    for (const Json &enemy : view["players"]) {
        double dx = enemy["x"].number() - me["x"].number(), dy = enemy["y"].number() - me["y"].number();
        if (&enemy == &me || !enemy["alive"].flag() || std::hypot(dx, dy) >= nearest) continue;
        nearest = std::hypot(dx, dy);
        // 0 is +x and 90 is +y.
        double aim = std::atan2(dy - DRIFT * me["vy"].number(), dx - DRIFT * me["vx"].number()) * DEGREES;
        action = R"({"move_x":)" + std::to_string(dx / 2 - dy) + R"(,"move_y":)" + std::to_string(dy / 2 + dx) +
                 R"(,"aim":)" + std::to_string(aim) + R"(,"fire":true})";
    }
    return action;
}

int main() { return play(choose); }
