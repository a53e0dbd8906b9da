// A tron bot that moves to where it has the most room.
#include "arena.h"

enum { MAX_SIDE = 200, ENOUGH_ROOM = 200 };

typedef struct {
    int width, height;
    bool wrap;
    char cells[MAX_SIDE][MAX_SIDE]; // cells[y][x] is '.' where the cell is free
} Board;

static const struct {
    const char *dir;
    int dx, dy;
} steps[] = {{"up", 0, -1}, {"right", 1, 0}, {"down", 0, 1}, {"left", -1, 0}};

static void read_board(Json view, Board *board) {
    board->width = number(view, "width");
    board->height = number(view, "height");
    board->wrap = flag(view, "wrap");
    int y = 0;
    for (Json row = first(field(view, "rows")); row; row = next(row)) memcpy(board->cells[y++], row + 1, board->width);
}

// fill takes up to limit free cells that can be reached from (x, y), and counts them.
static int fill(Board *board, int x, int y, int limit) {
    if (board->wrap) x = (x + board->width) % board->width, y = (y + board->height) % board->height;
    if (limit == 0 || x < 0 || x >= board->width || y < 0 || y >= board->height || board->cells[y][x] != '.') return 0;
    board->cells[y][x] = '#';
    int room = 1;
    for (int i = 0; i < 4; i++) room += fill(board, x + steps[i].dx, y + steps[i].dy, limit - room);
    return room;
}

static void choose(Json view, Json match, char action[MAX_ACTION]) {
    (void)match;
    static Board board;
    Json head = field(element(field(view, "bikes"), number(view, "you")), "head");
    int best = 0, most = -1;
    for (int i = 0; i < 4; i++) {
        read_board(view, &board);
        int room = fill(&board, number(head, "x") + steps[i].dx, number(head, "y") + steps[i].dy, ENOUGH_ROOM);
        if (room > most) best = i, most = room;
    }
    snprintf(action, MAX_ACTION, "{\"dir\":\"%s\"}", steps[best].dir);
}

int main(void) { return play(choose); }
