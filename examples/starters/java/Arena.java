// Speaks botarena's protocol on stdin and stdout. You should not need to change it.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

final class Arena {
    interface Strategy {
        /**
         * Returns an action as JSON. match is the message that started the match, with its seat,
         * players, config, move_ms, bot_seed and your params.
         */
        String choose(Json view, Json match);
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
                answers.println("{\"tick\":" + message.get("tick").integer() + ",\"action\":" + action + "}");
            }
        }
    }
}
