//! A snake that heads for food, but not into a dead end.
mod arena;

use arena::Json;
use std::collections::HashSet;

type Cell = (i64, i64);

const STEPS: [(&str, i64, i64); 4] = [("up", 0, -1), ("right", 1, 0), ("down", 0, 1), ("left", -1, 0)];
const CRAMPED: i64 = 1000;
const RISKY: i64 = 500;

fn cell(point: &Json) -> Cell {
    (point["x"].integer(), point["y"].integer())
}

fn distance(a: Cell, b: Cell) -> i64 {
    (a.0 - b.0).abs() + (a.1 - b.1).abs()
}

/// Takes up to `limit` free cells that can be reached from a cell, and counts them.
fn fill(view: &Json, taken: &mut HashSet<Cell>, (x, y): Cell, limit: i64) -> i64 {
    let (width, height) = (view["width"].integer(), view["height"].integer());
    let (x, y) = if view["wrap"].flag() { (x.rem_euclid(width), y.rem_euclid(height)) } else { (x, y) };
    if limit == 0 || !(0..width).contains(&x) || !(0..height).contains(&y) || !taken.insert((x, y)) {
        return 0;
    }
    STEPS.iter().fold(1, |room, (_, dx, dy)| room + fill(view, taken, (x + dx, y + dy), limit - room))
}

/// Says how bad it is for the snake in seat `you` to move to a cell.
fn cost(view: &Json, you: usize, to: Cell) -> i64 {
    let mut total = view["food"].items.iter().map(|food| distance(to, cell(food))).min().unwrap_or(0);
    let mut taken = HashSet::new();
    // A dead snake blocks nothing.
    for (seat, snake) in view["snakes"].items.iter().enumerate().filter(|(_, snake)| snake["alive"].flag()) {
        let body = &snake["body"].items; // head first; the last segment moves out of the way
        taken.extend(body[..body.len() - 1].iter().map(cell));
        if seat != you && distance(to, cell(&body[0])) == 1 {
            total += RISKY;
        }
    }
    let needed = 2 * view["snakes"][you]["body"].items.len() as i64;
    total + CRAMPED * (needed - fill(view, &mut taken, to, needed))
}

fn choose(view: &Json, _start: &Json) -> String {
    let you = view["you"].integer() as usize;
    let (x, y) = cell(&view["snakes"][you]["body"][0]);
    let (dir, ..) = STEPS.into_iter().min_by_key(|(_, dx, dy)| cost(view, you, (x + dx, y + dy))).unwrap();
    format!(r#"{{"dir":"{dir}"}}"#)
}

fn main() {
    arena::play(choose);
}
