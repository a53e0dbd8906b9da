// What drawing.js reads of a view. Only tsc reads this file.

type Snake = { alive: boolean; body: Point[]; heading: Dir; health: number; score: number; died_on: number };
type SnakeView = { tick: number; width: number; height: number; snakes: Snake[]; food: Point[]; hazards: Point[] };
