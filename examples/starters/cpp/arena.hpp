// Speaks botarena's protocol on stdin and stdout. You should not need to change it.
// What you write to std::cout goes to stderr, so it is safe for debugging. printf is not.
#pragma once
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <string>
#include <string_view>
#include <vector>

// A JSON value, which lasts as long as its message. Read it as in view["bikes"][0]["alive"].flag(),
// and walk an array with a for loop. A missing value is 0, false and empty.
struct Json {
    std::string_view source = "null";   // the value as JSON
    std::vector<Json> items;            // of an array or an object
    std::vector<std::string_view> keys; // of an object

    double number() const { return std::strtod(source.data(), nullptr); }
    long long integer() const { return std::strtoll(source.data(), nullptr, 10); }
    bool flag() const { return source == "true"; }
    // text returns a string without its quotes. Escapes are left as they are.
    std::string_view text() const { return source[0] == '"' ? source.substr(1, source.size() - 2) : ""; }

    size_t size() const { return items.size(); }
    auto begin() const { return items.begin(); }
    auto end() const { return items.end(); }

    const Json &operator[](size_t index) const {
        static const Json missing;
        return index < size() ? items[index] : missing;
    }

    const Json &operator[](std::string_view key) const {
        for (size_t i = 0; i < keys.size(); i++)
            if (keys[i] == key) return items[i];
        return (*this)[size()];
    }

    // read takes a value from a message, which has no spaces between its tokens.
    static Json read(const char *&at) {
        Json value;
        const char *start = at;
        if (*at == '{' || *at == '[') {
            for (at++; *at != '}' && *at != ']'; at += *at == ',') {
                if (*start == '{') value.keys.push_back(read(at).text()), at++;
                value.items.push_back(read(at));
            }
            at++;
        } else if (*at == '"') {
            for (at++; *at++ != '"';) at += at[-1] == '\\';
        } else {
            while (*at && *at != ',' && *at != '}' && *at != ']') at++;
        }
        value.source = {start, size_t(at - start)};
        return value;
    }
};

inline std::string arena_metrics;

// metric reports a number with this turn's answer, such as a depth, for "standings --by".
inline void metric(const std::string &name, double value) {
    if (std::isfinite(value)) arena_metrics += (arena_metrics.empty() ? R"(,"metrics":{")" : ",\"") + name + "\":" + std::to_string(value);
}

// play answers each turn with the JSON that choose returns. match is the message that started
// the match, with its seat, players, config, move_ms, bot_seed and your params.
inline int play(std::string (*choose)(const Json &view, const Json &match)) {
    std::ios::sync_with_stdio(false);
    std::ostream answers(std::cout.rdbuf(std::cerr.rdbuf()));
    std::string line, start;
    Json match;
    while (std::getline(std::cin, line)) {
        const char *at = line.c_str();
        Json message = Json::read(at);
        if (message["type"].text() == "start") {
            start = line;
            at = start.c_str();
            match = Json::read(at);
            answers << R"({"type":"ready"})" << std::endl;
        } else if (message["type"].text() == "turn") {
            std::string action = choose(message["view"], match);
            answers << R"({"tick":)" << message["tick"].source << R"(,"action":)" << action << arena_metrics
                    << (arena_metrics.empty() ? "}" : "}}") << std::endl;
            arena_metrics.clear();
        }
    }
    return 0;
}
