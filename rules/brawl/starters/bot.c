// A brawler that circles the nearest enemy and throws at it.
#include <math.h>

#include "arena.h"

static const double DRIFT = 0.6; // a fireball starts with its thrower's velocity, so aim against that
static const double DEGREES = 57.29577951308232; // in a radian

static void choose(Json view, Json match, char action[MAX_ACTION]) {
    (void)match;
    Json players = field(view, "players"), me = element(players, number(view, "you"));
    double nearest = INFINITY;
    for (Json enemy = first(players); enemy; enemy = next(enemy)) {
        double dx = number(enemy, "x") - number(me, "x"), dy = number(enemy, "y") - number(me, "y");
        if (enemy == me || !flag(enemy, "alive") || hypot(dx, dy) >= nearest) continue;
        nearest = hypot(dx, dy);
        // 0 is +x and 90 is +y.
        double aim = atan2(dy - DRIFT * number(me, "vy"), dx - DRIFT * number(me, "vx")) * DEGREES;
        snprintf(action, MAX_ACTION, "{\"move_x\":%.4f,\"move_y\":%.4f,\"aim\":%.4f,\"fire\":true}",
                 dx / 2 - dy, dy / 2 + dx, aim);
    }
}

int main(void) { return play(choose); }
