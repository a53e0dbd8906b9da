// A brawler that circles the nearest enemy and throws at it.
import java.io.IOException;

public class Bot {
    static final double DRIFT = 0.6; // a fireball starts with its thrower's velocity, so aim against that

    static String choose(Json view, Json match) {
        Json me = view.get("players").get(view.get("you").integer());
        String action = "{}";
        double nearest = Double.POSITIVE_INFINITY;
        for (Json enemy : view.get("players").items) {
            double dx = enemy.get("x").number() - me.get("x").number(), dy = enemy.get("y").number() - me.get("y").number();
            if (enemy == me || !enemy.get("alive").flag() || Math.hypot(dx, dy) >= nearest) continue;
            nearest = Math.hypot(dx, dy);
            // 0 is +x and 90 is +y.
            double aim = Math.toDegrees(Math.atan2(dy - DRIFT * me.get("vy").number(), dx - DRIFT * me.get("vx").number()));
            action = "{\"move_x\":" + (dx / 2 - dy) + ",\"move_y\":" + (dy / 2 + dx) + ",\"aim\":" + aim + ",\"fire\":true}";
        }
        return action;
    }

    public static void main(String[] args) throws IOException {
        Arena.play(Bot::choose);
    }
}
