// A tron bot that moves to where it has the most room.
import java.io.IOException;

public class Bot {
    static final String[] DIRS = {"up", "right", "down", "left"};
    static final int[] DX = {0, 1, 0, -1}, DY = {-1, 0, 1, 0};
    static final int ENOUGH_ROOM = 200;

    static class Board {
        final int width, height;
        final boolean wrap;
        final char[][] rows; // rows[y][x] is '.' where the cell is free

        Board(Json view) {
            width = view.get("width").integer();
            height = view.get("height").integer();
            wrap = view.get("wrap").flag();
            rows = new char[height][];
            for (int y = 0; y < height; y++) rows[y] = view.get("rows").get(y).text().toCharArray();
        }

        /** Takes up to limit free cells that can be reached from (x, y), and counts them. */
        int fill(int x, int y, int limit) {
            if (wrap) {
                x = Math.floorMod(x, width);
                y = Math.floorMod(y, height);
            }
            if (limit == 0 || x < 0 || x >= width || y < 0 || y >= height || rows[y][x] != '.') return 0;
            rows[y][x] = '#';
            int room = 1;
            for (int i = 0; i < 4; i++) room += fill(x + DX[i], y + DY[i], limit - room);
            return room;
        }
    }

    static String choose(Json view, Json match) {
        Json head = view.get("bikes").get(view.get("you").integer()).get("head");
        int best = 0, most = -1;
        for (int i = 0; i < 4; i++) {
            int room = new Board(view).fill(head.get("x").integer() + DX[i], head.get("y").integer() + DY[i], ENOUGH_ROOM);
            if (room > most) {
                best = i;
                most = room;
            }
        }
        return "{\"dir\":\"" + DIRS[best] + "\"}";
    }

    public static void main(String[] args) throws IOException {
        Arena.play(Bot::choose);
    }
}
