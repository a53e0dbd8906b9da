// The shapes that the modules in assets share. tsc reads this file; browsers never do.

type Point = { x: number; y: number };
type Box = Point & { width: number; height: number };
type Dir = "up" | "right" | "down" | "left";
type Brush = CanvasRenderingContext2D;
type GameEvent = { kind: string; seat: number; by: number };
/** An event, with the first tick that shows what came of it. */
type TimedEvent = GameEvent & { tick: number };

interface Theme {
  dark: boolean;
  board: string;
  line: string;
  wall: string;
  text: string;
  danger: string;
  font: string;
  seat(seat: number): string;
}

/** A moment between two views: `t` runs from 0 at `from` to 1 at `to`. */
type Tween<V> = { from: V; to: V; t: number };

/** What there is to draw. */
interface Moment<V = any> extends Tween<V>, Offer {
  config: any;
  names: string[];
  /** The seat of the person at this browser, or -1. */
  you: number;
  /** That person's prediction, which is ahead of the rest. */
  own?: Tween<V> & { next: V; aim?: number };
  /** By seat, what is left of a correction that is being eased out. */
  nudges?: Point[];
  /** By seat, what the bots drew on `from`. */
  marks?: Mark[][];
}

/** See rules.Picture. */
type Picture = { width: number; height: number; caption?: string; shapes?: Shape[] };
interface Shape extends Partial<Record<"x" | "y" | "w" | "h" | "x2" | "y2", number>> {
  kind: "cell" | "disc" | "line" | "text" | "card" | "button";
  colour?: string;
  text?: string;
  ink?: string;
  marked?: boolean;
  action?: unknown;
  key?: string;
}
/** Whether the person may play one of a picture's shapes now, and which one they are pointing at. */
type Offer = { choosing?: boolean; chosen?: Shape };

/** See package protocol. */
type Mark = Point & { kind: string; to_x?: number; to_y?: number; text?: string; colour?: string };
/** What came of loading a visitor's bot, or of a turn. The answer is JSON, with `action` and `marks`. */
type BotReport = { answer?: string; log?: string; error?: string; line?: number };

interface Scene<V = any> extends Moment<V> {
  /** It draws in the game's own units. */
  brush: Brush;
  theme: Theme;
  /** The size of a CSS pixel in those units. */
  pixel: number;
  /** Writes a seat's name above a piece of the given radius, over everything else. */
  label(seat: number, at: Point, radius: number): void;
}

type Burst = Point & { seat: number; size: number };
type Standing = { alive: boolean; text: string; /** From 0 to 1. */ life?: number };

/** How one game is shown. Only `bounds` and `draw` are needed. */
interface Drawing<V = any> {
  bounds(view: V): Box;
  draw(scene: Scene<V>): void;
  /** The lobby's line about the game. */
  blurb?: string;
  standing?(view: V, seat: number, config: any): Standing;
  /** The explosions that go with a view and the events that led to it. */
  bursts?(view: V, events: GameEvent[]): Burst[];
  /** Sentences by kind of event, in which {by} is the culprit. "kind/self" is for when that is the victim. */
  phrases?: Record<string, string>;
  /** The kinds of event that are too common to be listed or marked. */
  minor?: string[];
  /** The text for a point under the mouse. */
  coordinates?(at: Point): string;
  controls?(context: ControlsContext<V>): Controls;
  /** Pairs of keys and what they do. */
  help?: [keys: string, does: string][];
  /** The same for a touch screen. */
  touchHelp?: [gesture: string, does: string][];
  /** What a score counts, as the heading of its column. */
  score?: string;
  /** It is for the built-in games, whose rules the browser has. */
  prediction?: {
    /** Pieces move freely, so the step under way is shown, and corrections are eased out. */
    continuous: boolean;
    locate(view: V, seat: number): Point;
  };
}

/** What controls may use. They pass `signal` to every listener that they add. */
interface ControlsContext<V = any> {
  surface: HTMLElement;
  signal: AbortSignal;
  seat: number;
  /** The view in which the next action will be played, as well as it is known. In the countdown, the view after the first. */
  view(): V;
  /** Says whether `view` allows for the actions already sent. */
  predicting(): boolean;
  /** Says whether the round is under way, and not counting down. */
  running(): boolean;
  /** Says whether an action would be sent now. In a game of turns, that is while the person's clock runs. */
  mayAct(): boolean;
  picture(): Picture;
  toBoard(event: MouseEvent): Point;
  /** Has `next` called at once, if this tick still has room for an action. */
  changed(): void;
}

interface Controls {
  /** Returns the action to send, if any. After one, it is not called again until the next tick. */
  next(): unknown;
  /** It is called before each drawing. */
  offer?(): Offer;
  /** In degrees. */
  aim?(): number;
}

/** What a person's seat in a round is made from. */
interface Seating {
  start: StartMessage;
  timeline: import("./assets/live-timeline.js").LiveTimeline;
  drawing: Drawing | undefined;
  link: { send: Send; roundTrip: number; nextSeq(): number };
  board: import("./assets/board-canvas.js").BoardCanvas;
  surface: HTMLElement;
}

/** A position, live or in a replay. See wire.Frame and playback.Frame. */
type Frame = { tick?: number; view: any; picture?: Picture; actions?: unknown[] };

/** A match as the player reads it, finished or under way. */
interface Timeline {
  config: any;
  names: string[];
  tickMS: number;
  first: number;
  last: number;
  events: TimedEvent[];
  faults: (Fault & { seat: number })[];
  /** Who was behind when a finished match reached its tick limit. */
  outranked?: { seat: number; winner: number; scores: number[] }[];
  frame(tick: number): Frame;
  /** Says whether a tick's frame cannot be had until the rules have come. */
  awaits?(tick: number): boolean;
  /** A live timeline says where to be at a time of performance.now, in ticks. */
  present?(now: number): number;
}

type Fault = { tick: number; kind: string; reason: string; reply?: string; forfeit?: boolean };
type SeatRecord = { micros?: number[]; pruned?: boolean; faults?: Fault[]; log?: { tick: number; source: string; text: string }[]; log_cut?: boolean; colour?: string };

/** See replay_data.go. */
interface ReplayData {
  match: string;
  game: string;
  config: any;
  tick_ms: number;
  bots: string[];
  ticks: number;
  at_tick_limit: boolean;
  teams?: number;
  /** Who played whom: the bots, or each team. */
  sides: string[];
  standings: { rank: number; score: number }[];
  records: SeatRecord[] | null;
  events: TimedEvent[];
  seed: string;
  inputs?: string;
  frames?: (Frame & { kept_shapes?: number })[];
  first_frames?: string[];
}

/** See viewer.go. */
interface Setup {
  rules: string;
  drawings: Record<string, string>;
  previews: Record<string, Frame & { config: any }>;
  room: string;
  contest?: boolean;
  replay?: ReplayData;
  replay_url: string;
  game?: string;
}

// The rest of the server's messages are those of package wire.
type RoomSeat = { kind: "empty" | "person" | "builtin" | "bot"; name: string; host: boolean; away: boolean; ready: boolean; wins: number; colour?: string };
interface RoomInfo {
  id: string;
  kind: "open" | "live" | "entrant";
  title: string;
  game: string;
  preset: string;
  tick_ms: number;
  turns?: boolean;
  phase: "waiting" | "countdown" | "playing" | "results";
  left_ms: number;
  notice: string;
  seats: RoomSeat[];
  min_seats: number;
  teams?: number;
  watchers: number;
  bots: string[];
  results: { name: string; seat: number; rank: number; score: number }[];
  round_ms: number;
  tournament: string;
  replay: string;
  forfeit?: string;
  closed?: string;
  champion?: string;
  standings?: { name: string; rank: number; wins: number; draws: number; losses: number }[];
}
type ContestInfo = { game: string; phase: string; account?: { name: string } };
type LobbyGame = { name: string; bots: string[]; presets: { name: string; min_seats: number; max_seats: number; seats: number; teams?: number }[] };
type RoomMessage = { type: "room"; room: RoomInfo; you: number; host: boolean; queued: boolean };
type StartMessage = { type: "start"; match: string; game: string; seat: number; players: number; config: any };
type FrameMessage = Frame & { type: "frame"; tick: number; events: GameEvent[] | null; acks: number[] | null; acting?: number[] };
type ClockMessage = { type: "clock"; tick: number; left_ms: number[] };
type ServerMessage = RoomMessage | StartMessage | FrameMessage | ClockMessage | { type: "end" } | { type: "pong"; stamp: number } | { type: "error"; reason: string };
type Send = (request: object) => void;

/** See cmd/wasm. */
declare var botarenaRules: {
  replay(game: string, config: string, players: number, seed: string, inputs: string, ticks: number): Error | { frame(tick: number): Error | string };
  predictor(game: string, config: string, players: number): Error | { predict(view: string, seat: number, actions: string): Error | string };
};
/** See code-box. */
type Compiled = { body: string; error: string; line: number };
interface CodeEditor {
  text: string;
  goTo(line: number): void;
  destroy(): void;
}
declare module "*/code-box.min.js" {
  export const CodeBox: new (host: HTMLElement, text: string, listener: { changed(): void; run(): void }) => CodeEditor;
  export function compile(code: string): Compiled;
}
declare module "*/wasm_exec.js";
declare class Go {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}
