// What drawing.js reads of a view. Only tsc reads this file.

type Brawler = Point & { alive: boolean; life: number; aim: number; cooldown: number; damage: number; out: number };
type Fireball = Point & { id: number; owner: number; vx: number; vy: number; age: number };
interface BrawlView {
  half_size: number;
  radius: number;
  fireball_radius: number;
  players: Brawler[];
  fireballs: Fireball[];
  explosions: (Point & { owner: number })[];
  walls: { min_x: number; min_y: number; max_x: number; max_y: number }[];
}
