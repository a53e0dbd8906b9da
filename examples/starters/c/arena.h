// Speaks botarena's protocol on stdin and stdout. You should not need to change it.
// Write debug output to stderr.
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A Json points at a value inside a message, which has no spaces between its tokens.
// NULL is a missing value.
typedef const char *Json;

// json_end returns what follows a value.
static inline const char *json_end(Json value) {
    int depth = 0;
    for (; *value && (depth > 0 || !strchr(",:]}", *value)); value++) {
        depth += (*value == '{' || *value == '[') - (*value == '}' || *value == ']');
        if (*value == '"')
            for (value++; *value != '"'; value++) value += *value == '\\';
    }
    return value;
}

// Walk an array with: for (Json item = first(array); item; item = next(item))
static inline Json first(Json array) { return array && strchr("[{", *array) && !strchr("]}", array[1]) ? array + 1 : NULL; }

static inline Json next(Json item) {
    const char *end = json_end(item);
    return *end == ',' || *end == ':' ? end + 1 : NULL;
}

// is_text says whether a value is the given string.
static inline bool is_text(Json value, const char *text) {
    size_t length = strlen(text);
    return value && *value == '"' && !strncmp(value + 1, text, length) && value[length + 1] == '"';
}

static inline Json field(Json object, const char *name) {
    for (Json key = first(object); key; key = next(next(key)))
        if (is_text(key, name)) return next(key);
    return NULL;
}

static inline Json element(Json array, int index) {
    Json item = first(array);
    while (item && index-- > 0) item = next(item);
    return item;
}

static inline int count(Json array) {
    int items = 0;
    for (Json item = first(array); item; item = next(item)) items++;
    return items;
}

static inline double number(Json object, const char *name) {
    Json value = field(object, name);
    return value ? strtod(value, NULL) : 0;
}

static inline bool flag(Json object, const char *name) {
    Json value = field(object, name);
    return value && *value == 't';
}

enum { MAX_MESSAGE = 4 << 20, MAX_ACTION = 256 };

static char arena_metrics[2048];

// metric reports a number with this turn's answer, such as a depth, for "standings --by".
static inline void metric(const char *name, double value) {
    size_t used = strlen(arena_metrics);
    if (isfinite(value) && used + 80 < sizeof arena_metrics)
        snprintf(arena_metrics + used, 80, "%s\"%.40s\":%.9g", used ? "," : ",\"metrics\":{", name, value);
}

// play answers each turn with the JSON that choose writes into action. match is the
// message that started the match, with its seat, players, config, move_ms, bot_seed and your params.
static inline int play(void (*choose)(Json view, Json match, char action[MAX_ACTION])) {
    static char message[MAX_MESSAGE], match[MAX_MESSAGE];
    while (fgets(message, sizeof message, stdin)) {
        Json type = field(message, "type");
        if (is_text(type, "start")) {
            strcpy(match, message);
            puts("{\"type\":\"ready\"}");
        } else if (is_text(type, "turn")) {
            char action[MAX_ACTION] = "{}";
            choose(field(message, "view"), match, action);
            printf("{\"tick\":%d,\"action\":%s%s%s}\n", (int)number(message, "tick"), action, arena_metrics, *arena_metrics ? "}" : "");
            *arena_metrics = 0;
        }
        fflush(stdout);
    }
    return 0;
}
