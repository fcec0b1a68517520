// What the server sends, as far as the page reads it. docs/protocol.md describes each field.

export type Card = string;

export interface Guidance {
  name: string;
  prefs: { theme: string; four_colour: boolean; motion: boolean; muted: boolean };
  situation: { kind: string; sentence: string; suggested: string[]; yours: boolean; awaited: number[] };
  actions: Action[];
  picked: Card[];
  notes: { kind: string; text: string }[];
  dialogs: number[];
  view: View | null;
  way_back?: string;
  local?: { title: string; progress: string; lit: Card[]; hands: Card[][]; chart: Chart | null };
}

/** The guidance at a table. */
export interface AtTable extends Guidance {
  view: View;
  house_rules: string[];
  missed: string[];
  phrases: string[];
statuses: string[];
}

/** The guidance once the game has started. */
export interface InGame extends AtTable {
  hand: Card[];
  groups: { label: string; cards: Card[] }[];
  drawn: Card | null;
  layable: Card[];
  progress: { text: string; urgent: boolean } | null;
  fits: number[];
  melds: Meld[];
  needs: string[];
  ladders: Ladder[];
  log: string[];
  tracker: { pile: Card[]; thrown: Card[][]; taken: Card[][]; unseen: Record<Card, number> | null };
  deal_result: DealResult | null;
  game_result: GameResult | null;
}

export interface Action {
  id: string;
  label: string;
  section: string;
  basis: number;
  about?: string;
  why_not?: string;
  cards?: Card[];
  meld?: number;
  seat?: number;
  listing?: { table: string; seats: number; players: string[]; your_turn: boolean; your_vote: boolean };
}

export interface View {
  table: string;
  game: string;
  phase: "waiting" | "draw" | "play" | "scored" | "over";
  you: number | null;
  /** In a replay, the seat that is drawn in the place of your own. */
  near_seat?: number | null;
  host: number | null;
  dealer: number | null;
  turn: number | null;
  deal: number;
  last_deal: boolean;
  hand: Card[];
stock: number;
  discard: Card | null;
  seats: Seat[];
  log: LogEntry[];
  sheet: { contract: number; down: boolean; out: boolean; points: number; score: number }[][];
  spectators: number;
unread_chat: number;
}

export interface Seat {
  name: string | null;
  bot: boolean;
  level: string | null;
  contract: number;
  down: boolean;
  cards: number;
  score: number;
  away: string | null;
  stand_in: boolean;
  ready: boolean;
  has_cut: boolean;
}

export interface LogEntry {
  seat: number;
  do: "turn_up" | "draw" | "lay" | "discard" | "reshuffle";
  card?: Card;
}

export interface Meld {
  owner: number;
  kind: "set" | "run";
  cards: Card[];
  stands_for: Card[] | null;
  staged: boolean;
  staged_places: number[];
  fresh_places: number[];
}

export interface Ladder {
  made: number;
  rungs: number;
}

export interface DealResult {
  headline: string;
  yours: string;
  players: {
    seat: number;
    name: string;
    ladder: Ladder;
    down: boolean;
    left: Card[];
    points: number;
    score: number;
    fate: string;
  }[];
}

export interface GameResult {
  headline: string;
  yours: string;
  places: { place: number; seat: number; name: string; ladder: Ladder; score: number; race: (number | null)[] }[];
  story: { title: string; text: string }[];
}

export interface Choice {
  label: string;
  about: string;
}

export interface Field {
  key: string;
  label: string;
  word: string;
  about: string;
  values: { word: string; chosen: boolean }[];
}

export interface Chart {
  title: string;
  values: number[];
  words: string;
  starts: number[];
  marks: number[];
  cursor: number | null;
}

export type Part =
  | ({ kind: "chart" } & Chart)
  | { kind: "text"; text: string; style: string }
  | { kind: "copy"; text: string }
  | { kind: "qr"; text: string; rows: string[] }
  | { kind: "grid"; headings: string[]; rows: string[][] };

export type Dialog = { number: number } & (
  | { kind: "confirm"; question: string }
  | { kind: "choose"; question: string; at_table: boolean; choices: Choice[] }
  | { kind: "ask"; title: string; question: string; offered: string; about: string; purpose: string }
  | { kind: "show"; title: string; parts: Part[]; choices: Choice[] }
  | { kind: "form"; title: string; fields: Field[]; submit: string | null; choices: Choice[] }
);

export interface ChatLine {
  from: string;
  text: string;
}

export interface Reply {
  ok: boolean;
  error?: string;
  message?: string;
  card?: Card | null;
  dialog?: Dialog;
  chats?: ChatLine[];
}

export type ServerEvent =
  | ({ event: "guidance" } & Guidance)
  | ({ event: "chat" } & ChatLine)
  | { event: "notice" | "farewell"; code: string; message: string; table?: string }
  | { event: "ring" };
