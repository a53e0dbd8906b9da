// Speaks botarena's protocol on stdin and stdout. You should not need to change it.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.StringJoiner;

final class Arena {
    interface Strategy {
        /**
         * Returns an action as JSON. match is the message that started the match, with its seat,
         * players, config, move_ms, bot_seed and your params.
         */
        String choose(Json view, Json match);
    }

    private static StringJoiner metrics = noMetrics();

    private static StringJoiner noMetrics() {
        return new StringJoiner(",", ",\"metrics\":{", "}").setEmptyValue("");
    }

    /** Reports a number with this turn's answer, such as a depth, for "standings --by". */
    static void metric(String name, double value) {
        if (Double.isFinite(value)) metrics.add("\"" + name + "\":" + value);
    }

    /** Answers each turn with what the strategy chooses, for one match after another. */
    static void play(Strategy strategy) throws IOException {
        var answers = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        System.setOut(System.err); // so System.out is safe for debugging
        var lines = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        Json match = Json.MISSING;
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            var message = new Json(line, 0);
            if (message.get("type").text().equals("start")) {
                match = message;
                answers.println("{\"type\":\"ready\"}");
            } else if (message.get("type").text().equals("turn")) {
                String action = strategy.choose(message.get("view"), match);
                answers.println("{\"tick\":" + message.get("tick").integer() + ",\"action\":" + action + metrics + "}");
                metrics = noMetrics();
            }
        }
    }
}
