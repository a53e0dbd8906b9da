//! A tron bot that moves to where it has the most room.
mod arena;

use arena::Json;

const STEPS: [(&str, i64, i64); 4] = [("up", 0, -1), ("right", 1, 0), ("down", 0, 1), ("left", -1, 0)];
const ENOUGH_ROOM: i64 = 200;

struct Board {
    width: i64,
    height: i64,
    wrap: bool,
    /// `rows[y][x]` is '.' where the cell is free.
    rows: Vec<Vec<u8>>,
}

impl Board {
    fn new(view: &Json) -> Self {
        let rows = view["rows"].items.iter().map(|row| row.text().into()).collect();
        Board { width: view["width"].integer(), height: view["height"].integer(), wrap: view["wrap"].flag(), rows }
    }

    /// Takes up to `limit` free cells that can be reached from (x, y), and counts them.
    fn fill(&mut self, x: i64, y: i64, limit: i64) -> i64 {
        let (x, y) = if self.wrap { (x.rem_euclid(self.width), y.rem_euclid(self.height)) } else { (x, y) };
        let inside = (0..self.width).contains(&x) && (0..self.height).contains(&y);
        if limit == 0 || !inside || self.rows[y as usize][x as usize] != b'.' {
            return 0;
        }
        self.rows[y as usize][x as usize] = b'#';
        STEPS.iter().fold(1, |room, (_, dx, dy)| room + self.fill(x + dx, y + dy, limit - room))
    }
}

fn choose(view: &Json, _start: &Json) -> String {
    let head = &view["bikes"][view["you"].integer() as usize]["head"];
    let room = |dx, dy| Board::new(view).fill(head["x"].integer() + dx, head["y"].integer() + dy, ENOUGH_ROOM);
    let (dir, ..) = STEPS.into_iter().min_by_key(|&(_, dx, dy)| -room(dx, dy)).unwrap();
    format!(r#"{{"dir":"{dir}"}}"#)
}

fn main() {
    arena::play(choose);
}
