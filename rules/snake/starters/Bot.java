// A snake that heads for food, but not into a dead end.
import java.io.IOException;

public class Bot {
    static final String[] DIRS = {"up", "right", "down", "left"};
    static final int[] DX = {0, 1, 0, -1}, DY = {-1, 0, 1, 0};
    static final int CRAMPED = 1000, RISKY = 500;

    static class Board {
        final int width, height;
        final boolean wrap;
        final boolean[][] taken; // taken[y][x]

        Board(Json view) {
            width = view.get("width").integer();
            height = view.get("height").integer();
            wrap = view.get("wrap").flag();
            taken = new boolean[height][width];
            for (Json snake : view.get("snakes").items) {
                if (!snake.get("alive").flag()) continue; // a dead snake blocks nothing
                var body = snake.get("body").items; // head first; the last segment moves out of the way
                for (Json segment : body.subList(0, body.size() - 1)) taken[segment.get("y").integer()][segment.get("x").integer()] = true;
            }
        }

        /** Takes up to limit free cells that can be reached from (x, y), and counts them. */
        int fill(int x, int y, int limit) {
            if (wrap) {
                x = Math.floorMod(x, width);
                y = Math.floorMod(y, height);
            }
            if (limit == 0 || x < 0 || x >= width || y < 0 || y >= height || taken[y][x]) return 0;
            taken[y][x] = true;
            int room = 1;
            for (int i = 0; i < 4; i++) room += fill(x + DX[i], y + DY[i], limit - room);
            return room;
        }
    }

    static int distance(int x, int y, Json point) {
        return Math.abs(x - point.get("x").integer()) + Math.abs(y - point.get("y").integer());
    }

    /** Says how bad it is to move to (x, y). */
    static int cost(Json view, Json me, int x, int y) {
        var board = new Board(view);
        int total = board.width + board.height, needed = 2 * me.get("body").items.size();
        for (Json food : view.get("food").items) total = Math.min(total, distance(x, y, food));
        for (Json snake : view.get("snakes").items) {
            if (snake != me && snake.get("alive").flag() && distance(x, y, snake.get("body").get(0)) == 1) total += RISKY;
        }
        return total + CRAMPED * (needed - board.fill(x, y, needed));
    }

    static String choose(Json view, Json match) {
        Json me = view.get("snakes").get(view.get("you").integer()), head = me.get("body").get(0);
        int best = 0, least = Integer.MAX_VALUE;
        for (int i = 0; i < 4; i++) {
            int total = cost(view, me, head.get("x").integer() + DX[i], head.get("y").integer() + DY[i]);
            if (total < least) {
                best = i;
                least = total;
            }
        }
        return "{\"dir\":\"" + DIRS[best] + "\"}";
    }

    public static void main(String[] args) throws IOException {
        Arena.play(Bot::choose);
    }
}
