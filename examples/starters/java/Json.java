import java.util.ArrayList;
import java.util.List;

/**
 * A JSON value. Read it as in view.get("bikes").get(0).get("alive").flag(), and walk an array's
 * items. A missing value is 0, false and empty. You should not need to change this file.
 */
final class Json {
    static final Json MISSING = new Json("null", 0);

    /** The values of an array or an object. */
    final List<Json> items = new ArrayList<>();
    /** The keys of an object. */
    final List<String> keys = new ArrayList<>();
    /** The value as JSON. */
    final String source;

    /** Reads a value from a message, which has no spaces between its tokens. */
    Json(String message, int start) {
        int end = start + 1;
        if ("{[".indexOf(message.charAt(start)) >= 0) {
            while ("}]".indexOf(message.charAt(end)) < 0) {
                var value = new Json(message, end);
                end += value.source.length();
                if (message.charAt(end) == ':') keys.add(value.text());
                else items.add(value);
                if (",:".indexOf(message.charAt(end)) >= 0) end++;
            }
            end++;
        } else if (message.charAt(start) == '"') {
            while (message.charAt(end) != '"') end += message.charAt(end) == '\\' ? 2 : 1;
            end++;
        } else {
            while (end < message.length() && ",}]".indexOf(message.charAt(end)) < 0) end++;
        }
        source = message.substring(start, end);
    }

    Json get(int index) { return index >= 0 && index < items.size() ? items.get(index) : MISSING; }

    Json get(String key) { return get(keys.indexOf(key)); }

    double number() { return source.equals("null") ? 0 : Double.parseDouble(source); }

    int integer() { return (int) number(); }

    boolean flag() { return source.equals("true"); }

    /** Returns a string without its quotes. Escapes are left as they are. */
    String text() { return source.startsWith("\"") ? source.substring(1, source.length() - 1) : ""; }

    @Override
    public String toString() { return source; }
}
