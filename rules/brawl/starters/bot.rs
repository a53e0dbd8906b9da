//! A brawler that circles the nearest enemy and throws at it.
mod arena;

use arena::Json;

/// A fireball starts with its thrower's velocity, so aim against that.
const DRIFT: f64 = 0.6;

fn choose(view: &Json, _start: &Json) -> String {
    let you = view["you"].integer() as usize;
    let me = &view["players"][you];
    let enemies = view["players"].items.iter().enumerate().filter(|&(seat, player)| seat != you && player["alive"].flag());
    let gaps = enemies.map(|(_, enemy)| (enemy["x"].number() - me["x"].number(), enemy["y"].number() - me["y"].number()));
    let (dx, dy) = gaps.min_by(|a, b| a.0.hypot(a.1).total_cmp(&b.0.hypot(b.1))).unwrap_or((0.0, 0.0));
    // 0 is +x and 90 is +y.
    let aim = (dy - DRIFT * me["vy"].number()).atan2(dx - DRIFT * me["vx"].number()).to_degrees();
    format!(r#"{{"move_x":{:.4},"move_y":{:.4},"aim":{aim:.4},"fire":true}}"#, dx / 2.0 - dy, dy / 2.0 + dx)
}

fn main() {
    arena::play(choose);
}
