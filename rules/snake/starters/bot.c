// A snake that heads for food, but not into a dead end.
#include "arena.h"

enum { MAX_SIDE = 100, CRAMPED = 1000, RISKY = 500 };

typedef struct {
    int x, y;
} Point;

static Point point(Json value) { return (Point){number(value, "x"), number(value, "y")}; }

static const char *dirs[] = {"up", "right", "down", "left"};

static Point step(Point p, int dir) { return (Point){p.x + (dir == 1) - (dir == 3), p.y + (dir == 2) - (dir == 0)}; }

static int distance(Point a, Point b) { return abs(a.x - b.x) + abs(a.y - b.y); }

static int width, height;
static bool wrap, taken[MAX_SIDE][MAX_SIDE];

// fill takes up to limit free cells that can be reached from a cell, and counts them.
static int fill(Point p, int limit) {
    if (wrap) p = (Point){(p.x + width) % width, (p.y + height) % height};
    if (limit == 0 || p.x < 0 || p.x >= width || p.y < 0 || p.y >= height || taken[p.y][p.x]) return 0;
    taken[p.y][p.x] = true;
    int room = 1;
    for (int i = 0; i < 4; i++) room += fill(step(p, i), limit - room);
    return room;
}

// cost says how bad it is to move to a cell.
static int cost(Json view, Json me, Point to) {
    int total = width + height, needed = 2;
    for (Json food = first(field(view, "food")); food; food = next(food))
        if (distance(to, point(food)) < total) total = distance(to, point(food));
    memset(taken, 0, sizeof taken);
    for (Json snake = first(field(view, "snakes")); snake; snake = next(snake)) {
        if (!flag(snake, "alive")) continue; // a dead snake blocks nothing
        Json head = first(field(snake, "body"));
        for (Json segment = head; next(segment); segment = next(segment)) { // the last one moves out of the way
            taken[point(segment).y][point(segment).x] = true;
            if (snake == me) needed += 2;
        }
        if (snake != me && distance(to, point(head)) == 1) total += RISKY;
    }
    return total + CRAMPED * (needed - fill(to, needed));
}

static void choose(Json view, Json match, char action[MAX_ACTION]) {
    (void)match;
    Json me = element(field(view, "snakes"), number(view, "you"));
    Point head = point(first(field(me, "body")));
    width = number(view, "width"), height = number(view, "height"), wrap = flag(view, "wrap");
    int best = 0;
    for (int i = 1; i < 4; i++)
        if (cost(view, me, step(head, i)) < cost(view, me, step(head, best))) best = i;
    snprintf(action, MAX_ACTION, "{\"dir\":\"%s\"}", dirs[best]);
}

int main(void) { return play(choose); }
