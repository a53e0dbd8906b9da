// What drawing.js reads of a view. Only tsc reads this file.

type Bike = { head: Point; heading: Dir; alive: boolean; start: Point; trail: string; moves: number };
type TronView = { width: number; height: number; rows: string[]; bikes: Bike[] };
