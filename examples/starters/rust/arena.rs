//! Speaks botarena's protocol on stdin and stdout. You should not need to change it.
//! Write debug output with eprintln!.
#![allow(dead_code)]

use std::ops::Index;
use std::sync::Mutex;

/// A JSON value. Read it as in `view["bikes"][0]["alive"].flag()`, and walk an array's `items`.
/// A missing value is 0, false and empty.
pub struct Json<'a> {
    /// The value as JSON.
    pub source: &'a str,
    /// The values of an array or an object.
    pub items: Vec<Json<'a>>,
    /// The keys of an object.
    pub keys: Vec<&'a str>,
}

static MISSING: Json = Json { source: "null", items: Vec::new(), keys: Vec::new() };

impl<'a> Json<'a> {
    pub fn number(&self) -> f64 {
        self.source.parse().unwrap_or(0.0)
    }

    pub fn integer(&self) -> i64 {
        self.source.parse().unwrap_or(0)
    }

    pub fn flag(&self) -> bool {
        self.source == "true"
    }

    /// A string without its quotes. Escapes are left as they are.
    pub fn text(&self) -> &'a str {
        self.source.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or("")
    }

    /// Reads the value at the start of a message, which has no spaces between its tokens.
    fn read(message: &'a str) -> Self {
        let (bytes, mut end) = (message.as_bytes(), 1);
        let (mut items, mut keys) = (Vec::new(), Vec::new());
        match bytes[0] {
            b'{' | b'[' => {
                while !b"}]".contains(&bytes[end]) {
                    let value = Self::read(&message[end..]);
                    end += value.source.len();
                    if bytes[end] == b':' {
                        keys.push(value.text());
                    } else {
                        items.push(value);
                    }
                    end += usize::from(b",:".contains(&bytes[end]));
                }
            }
            b'"' => {
                while bytes[end] != b'"' {
                    end += 1 + usize::from(bytes[end] == b'\\');
                }
            }
            _ => end = message.find([',', '}', ']']).unwrap_or(message.len()) - 1,
        }
        Json { source: &message[..=end], items, keys }
    }
}

impl<'a> Index<usize> for Json<'a> {
    type Output = Json<'a>;
    fn index(&self, index: usize) -> &Json<'a> {
        self.items.get(index).unwrap_or(&MISSING)
    }
}

impl<'a> Index<&str> for Json<'a> {
    type Output = Json<'a>;
    fn index(&self, key: &str) -> &Json<'a> {
        self.keys.iter().position(|&k| k == key).map_or(&MISSING, |i| &self.items[i])
    }
}

static METRICS: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// Reports a number with this turn's answer, such as a depth, for `standings --by`.
pub fn metric(name: &str, value: f64) {
    if value.is_finite() {
        METRICS.lock().unwrap().push(format!("{name:?}:{value}"));
    }
}

/// Answers each turn with the JSON that `choose` returns. It is given the view, and the message
/// that started the match, with its seat, players, config, move_ms, bot_seed and your params.
pub fn play(mut choose: impl FnMut(&Json, &Json) -> String) {
    let mut start = String::from("{}");
    for line in std::io::stdin().lines().map_while(Result::ok) {
        let message = Json::read(&line);
        match message["type"].text() {
            "start" => {
                start.clone_from(&line);
                println!(r#"{{"type":"ready"}}"#);
            }
            "turn" => {
                let action = choose(&message["view"], &Json::read(&start));
                let metrics = std::mem::take(&mut *METRICS.lock().unwrap()).join(",");
                let metrics = if metrics.is_empty() { metrics } else { format!(r#","metrics":{{{metrics}}}"#) };
                println!(r#"{{"tick":{},"action":{action}{metrics}}}"#, message["tick"].source);
            }
            _ => {}
        }
    }
}
