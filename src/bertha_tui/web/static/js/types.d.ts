// Generated from bertha_tui/jsonl/shapes.py by npm run types. Do not edit.

export type Sent = ServerEvent | Reply | Dialog | Part | LogEntry | Card | ActionId | AtPad | AtTable | InGame;
export type ServerEvent = Guidance | Ring | Said | Message | Farewell;
export type Reply = ReplyFields;
export type Dialog = ShownConfirm | ShownChoose | ShownAsk | ShownPage | ShownForm;
export type Part = Text | Copy | ShownQr | Grid | Chart;
export type LogEntry = TurnedUp | Drew | Laid | Discarded | Reshuffled;
export type Card = string;
export type ActionId = string;

export interface Guidance {
  event: "guidance";
  name: string;
  prefs: Prefs;
  situation: Situation;
  actions: OfferedAction[];
  picked: string[];
  notes: TableNote[];
  dialogs: number[];
  is_awaited: boolean;
  view: FlatView | null;
  local?: ShownLocalTable;
}
export interface Prefs {
  confirm: "always" | "never" | "risky";
  sort: "rank" | "suit";
  theme: "contrast" | "dark" | "light";
  four_colour: boolean;
  colour: "16" | "256" | "auto" | "none" | "true";
  symbols: "ascii" | "auto" | "letters" | "unicode";
  bell: boolean;
  motion: boolean;
  mouse: boolean;
  muted: boolean;
  words: boolean;
  bot_level: "easy" | "expert" | "normal";
}
export interface Situation {
  kind:
    | "adjourned"
    | "away"
    | "between_deals"
    | "draw"
    | "lesson"
    | "lobby"
    | "over"
    | "pad"
    | "play"
    | "replay"
    | "their_turn"
    | "tray"
    | "vote"
    | "waiting"
    | "watching";
  sentence: string;
  suggested: (
    | "add"
    | "add_bot"
    | "adjourn"
    | "away"
    | "back"
    | "back_to"
    | "call_off"
    | "change_table"
    | "clear_tray"
    | "close"
    | "correct_deal"
    | "costliest"
    | "cut"
    | "decline"
    | "delete_pad"
    | "discard"
    | "draw_discard"
    | "draw_stock"
    | "end_holiday"
    | "enter_deal"
    | "erase_deal"
    | "family"
    | "finish"
    | "first_move"
    | "follow_seat"
    | "go_on"
    | "group"
    | "hint"
    | "history"
    | "holiday"
    | "invite"
    | "join"
    | "join_code"
    | "keep_score"
    | "last_move"
    | "last_result"
    | "lay"
    | "lay_best"
    | "learn"
    | "leave"
    | "meld"
    | "mute"
    | "next_deal"
    | "next_game"
    | "next_mistake"
    | "next_move"
    | "next_turn"
    | "not_me"
    | "nudge"
    | "open_table"
    | "over_days"
    | "pad_sheet"
    | "play_now"
    | "previous_deal"
    | "previous_mistake"
    | "previous_move"
    | "previous_turn"
    | "ready"
    | "rematch"
    | "remove"
    | "report"
    | "resume"
    | "review"
    | "review_game"
    | "rulebooks"
    | "rules"
    | "say"
    | "settings"
    | "sit"
    | "sort"
    | "stand_in"
    | "stand_in_for_me"
    | "standings"
    | "start"
    | "step_away"
    | "step_out"
    | "swap"
    | "switch_player"
    | "take_back"
    | "take_seat"
    | "vote_no"
    | "vote_yes"
    | "watch"
    | "way_back"
    | "withdraw"
  )[];
  yours: boolean;
  awaited: number[];
  advice: string;
}
export interface OfferedAction {
  id:
    | "add"
    | "add_bot"
    | "adjourn"
    | "away"
    | "back"
    | "back_to"
    | "call_off"
    | "change_table"
    | "clear_tray"
    | "close"
    | "correct_deal"
    | "costliest"
    | "cut"
    | "decline"
    | "delete_pad"
    | "discard"
    | "draw_discard"
    | "draw_stock"
    | "end_holiday"
    | "enter_deal"
    | "erase_deal"
    | "family"
    | "finish"
    | "first_move"
    | "follow_seat"
    | "go_on"
    | "group"
    | "hint"
    | "history"
    | "holiday"
    | "invite"
    | "join"
    | "join_code"
    | "keep_score"
    | "last_move"
    | "last_result"
    | "lay"
    | "lay_best"
    | "learn"
    | "leave"
    | "meld"
    | "mute"
    | "next_deal"
    | "next_game"
    | "next_mistake"
    | "next_move"
    | "next_turn"
    | "not_me"
    | "nudge"
    | "open_table"
    | "over_days"
    | "pad_sheet"
    | "play_now"
    | "previous_deal"
    | "previous_mistake"
    | "previous_move"
    | "previous_turn"
    | "ready"
    | "rematch"
    | "remove"
    | "report"
    | "resume"
    | "review"
    | "review_game"
    | "rulebooks"
    | "rules"
    | "say"
    | "settings"
    | "sit"
    | "sort"
    | "stand_in"
    | "stand_in_for_me"
    | "standings"
    | "start"
    | "step_away"
    | "step_out"
    | "swap"
    | "switch_player"
    | "take_back"
    | "take_seat"
    | "vote_no"
    | "vote_yes"
    | "watch"
    | "way_back"
    | "withdraw";
  label: string;
  section: "cards" | "lobby" | "table" | "turn" | "you";
  basis: number;
  about?: string;
  request?: unknown;
  tray?: Lay;
  confirm?: string;
  why_not?: string;
  cards?: string[];
  meld?: number;
  end?: "high" | "low";
  seat?: number;
  listing?: Listing;
  folded?: boolean;
}
export interface Lay {
  do: "lay";
  swaps: Swap[];
  melds: Meld[];
  adds: Add[];
}
export interface Swap {
  meld: number;
  card: string;
}
export interface Meld {
  kind: "run" | "set";
  cards: string[];
}
export interface Add {
  meld: number;
  card: string;
  end?: ("high" | "low") | null;
}
export interface Listing {
  table: string;
  seats: number;
  phase: string;
  players: string[];
  free: number;
  preset: string | null;
  adjourned: boolean;
  slow: boolean;
  clock: number;
  deal: number;
  updated: number;
  contracts: number;
  made: number[];
  scores: number[];
  places: number[];
  you: number | null;
  turn: number | null;
  your_turn: boolean;
  your_vote: boolean;
  deadline: number | null;
  held: boolean;
  pad: boolean;
}
export interface TableNote {
  kind: "dread" | "lesson" | "news" | "tray" | "vote";
  text: string;
}
export interface FlatView {
  table: string;
  game: string;
  seq: number;
  rules: Rules;
  you: number | null;
  host: number | null;
  commitment: string;
  private: boolean;
  pace: number;
  coach: boolean;
  clock: number;
  adjourned: boolean;
  question: OpenVote | null;
  spectators: number;
  rematch: boolean;
  tray: Lay[];
  slow: boolean;
  deadline: number | null;
  closes: number | null;
  objections: StandingNo[];
  held: number | null;
  last_result: View | null;
  unread_chat: number;
  left_out: boolean;
  level: "easy" | "expert" | "normal";
  rulebook: string | null;
  phase: ("draw" | "over" | "play" | "scored") | "waiting";
  deal: number;
  dealer: number | null;
  turn: number | null;
  hand: string[];
  draws: string[];
  stock: number;
  discard: string | null;
  seats: FlatSeat[];
  melds: TableMeld[];
  log: (TurnedUp | Drew | Laid | Discarded | Reshuffled)[];
  sheet: Tally[][];
  last_deal: boolean;
  winners: number[];
  pad: boolean;
  can_score?: boolean;
  changes?: string[];
  near_seat?: number | null;
}
export interface Rules {
  first_turn_out: boolean;
  adjacent_twos: boolean;
  swap_twos: boolean;
  add_to: "any" | "own";
  ace_low: boolean;
  winner: "first" | "lowest" | "out";
  contracts?: number[];
  ladder: Need[][];
  hand_size: number;
  jokers: boolean;
  suited_runs: boolean;
  wild_limit: "fewer" | "half" | "none";
  extra_melds: boolean;
  points: Points;
}
export interface Need {
  kind: "run" | "set";
  size: number;
}
export interface Points {
  wild: number;
  ace: number;
  high: number;
  low: number;
}
export interface OpenVote {
  motion: "adjourn" | "clock" | "finish" | "seat" | "slow";
  by: string;
  seat: number | null;
  awaiting: number[];
  clock: number | null;
  number: number;
}
export interface StandingNo {
  by: number;
  motion: "adjourn" | "clock" | "finish" | "seat" | "slow";
  seat: number | null;
}
export interface View {
  phase: "draw" | "over" | "play" | "scored";
  rules: Rules;
  you: number | null;
  deal: number;
  dealer: number;
  turn: number;
  hand: string[];
  draws: string[];
  stock: number;
  discard: string | null;
  seats: SeatView[];
  melds: TableMeld[];
  log: (TurnedUp | Drew | Laid | Discarded | Reshuffled)[];
  sheet: Tally[][];
  last_deal: boolean;
  winners: number[];
}
export interface SeatView {
  contract: number;
  down: boolean;
  cards: number;
  score: number;
  left?: string[] | null;
  points?: number | null;
}
export interface TableMeld {
  kind: "run" | "set";
  cards: string[];
  owner: number;
}
export interface TurnedUp {
  do: "turn_up";
  seat: number;
  card: string;
}
export interface Drew {
  do: "draw";
  seat: number;
  from: "discard" | "stock";
  card?: string | null;
}
export interface Laid {
  do: "lay";
  seat: number;
  swaps: Swap[];
  melds: Meld[];
  adds: Add[];
}
export interface Discarded {
  do: "discard";
  seat: number;
  card: string;
}
export interface Reshuffled {
  do: "reshuffle";
  seat: number;
}
export interface Tally {
  contract: number;
  down: boolean;
  out: boolean;
  points: number;
  score: number;
}
export interface FlatSeat {
  name: string | null;
  bot: boolean;
  level: ("easy" | "expert" | "normal") | null;
  connected: boolean;
  away: ("disconnected" | "idle" | "stepped away") | null;
  away_since: number | null;
  stand_in: boolean;
  ready: boolean;
  has_cut: boolean;
  just_dropped: boolean;
  replaceable: boolean;
  held_for: string | null;
  declined: boolean;
  holiday: number | null;
  contract: number;
  down: boolean;
  cards: number;
  score: number;
  left?: string[];
  points?: number;
}
export interface ShownLocalTable {
  title: string;
  progress: string;
  lit: string[];
  hands: string[][];
  chart: Chart | null;
}
export interface Chart {
  kind: "chart";
  title: string;
  values: number[];
  words: string;
  starts: number[];
  marks: number[];
  cursor: number | null;
}
export interface Ring {
  event: "ring";
}
export interface Said {
  event: "chat";
  from: string;
  text: string;
}
export interface Message {
  event: "notice";
  code: string;
  message: string;
  table?: string | null;
}
export interface Farewell {
  event: "farewell";
  code: string;
  message: string;
}
export interface ReplyFields {
  card?: string | null;
  dialog?: ShownConfirm | ShownChoose | ShownAsk | ShownPage | ShownForm;
  error?: string;
  message?: string;
  ok?: boolean;
}
export interface ShownConfirm {
  kind: "confirm";
  number: number;
  question: string;
}
export interface ShownChoose {
  kind: "choose";
  number: number;
  question: string;
  at_table: boolean;
  choices: ShownChoice[];
}
export interface ShownChoice {
  label: string;
  about: string;
  meld: number | null;
}
export interface ShownAsk {
  kind: "ask";
  number: number;
  title: string;
  question: string;
  offered: string;
  about: string;
  purpose: "code" | "lines" | "mail" | "name" | "phrase" | "text";
  error: string;
  other: string | null;
}
export interface ShownPage {
  kind: "show";
  number: number;
  title: string;
  parts: (Text | Copy | ShownQr | Grid | Chart)[];
  choices: ShownChoice[];
}
export interface Text {
  kind: "text";
  text: string;
  style: "heading" | "plain" | "quiet";
}
export interface Copy {
  kind: "copy";
  text: string;
  what: string;
}
export interface ShownQr {
  kind: "qr";
  text: string;
  what: string;
  rows: string[];
}
export interface Grid {
  kind: "grid";
  headings: string[];
  rows: string[][];
}
export interface ShownForm {
  kind: "form";
  number: number;
  title: string;
  fields: ShownField[];
  submit: string | null;
  choices: ShownChoice[];
  folded: number;
}
export interface ShownField {
  key: string;
  label: string;
  word: string;
  about: string;
  many: boolean;
  values: ShownValue[];
  typed: string;
}
export interface ShownValue {
  word: string;
  chosen: boolean;
}
export interface AtPad {
  event: "guidance";
  name: string;
  prefs: Prefs;
  situation: Situation;
  actions: OfferedAction[];
  picked: string[];
  notes: TableNote[];
  dialogs: number[];
  is_awaited: boolean;
  view: FlatView;
  local?: ShownLocalTable;
  board: PadBoard;
  ranks: string[];
}
export interface PadBoard {
  headline: string;
  lines: PadLine[];
  notes: string[];
}
export interface PadLine {
  seat: number;
  name: string;
  needs: string;
  remark: string;
  score: number;
}
export interface AtTable {
  event: "guidance";
  name: string;
  prefs: Prefs;
  situation: Situation;
  actions: OfferedAction[];
  picked: string[];
  notes: TableNote[];
  dialogs: number[];
  is_awaited: boolean;
  view: FlatView;
  local?: ShownLocalTable;
  house_rules: string[];
  missed: string[];
  phrases: string[];
  statuses: string[];
  empty_chat: string;
  chat_length: number;
  chat: ChatLine[];
}
export interface ChatLine {
  from: string;
  text: string;
  at: number;
}
export interface InGame {
  event: "guidance";
  name: string;
  prefs: Prefs;
  situation: Situation;
  actions: OfferedAction[];
  picked: string[];
  notes: TableNote[];
  dialogs: number[];
  is_awaited: boolean;
  view: FlatView;
  local?: ShownLocalTable;
  house_rules: string[];
  missed: string[];
  phrases: string[];
  statuses: string[];
  empty_chat: string;
  chat_length: number;
  chat: ChatLine[];
  hand: string[];
  sorts: string[][];
  wilds: string[];
  groups: Group[];
  drawn: string | null;
  layable: string[];
  progress: HandProgress | null;
  fits: number[];
  melds: ShownMeld[];
  needs: string[];
  ladders: Ladder[];
  log: string[];
  tracker: Tracker;
  deal_result: DealResult | null;
  game_result: GameResult | null;
}
export interface Group {
  label: string;
  cards: string[];
}
export interface HandProgress {
  text: string;
  urgent: boolean;
}
export interface ShownMeld {
  owner: number;
  kind: "run" | "set";
  cards: string[];
  stands_for: string[] | null;
  staged: boolean;
  staged_places: number[];
  fresh_places: number[];
}
export interface Ladder {
  made: number;
  rungs: number;
  contract: number | null;
}
export interface Tracker {
  pile: string[];
  thrown: string[][];
  taken: string[][];
  unseen: {
    [k: string]: number;
  } | null;
}
export interface DealResult {
  headline: string;
  yours: string;
  players: PlayerResult[];
}
export interface PlayerResult {
  seat: number;
  name: string;
  ladder: Ladder;
  down: boolean;
  left: string[];
  points: number;
  score: number;
  fate: string;
}
export interface GameResult {
  headline: string;
  yours: string;
  places: Place[];
  story: Highlight[];
}
export interface Place {
  place: number;
  seat: number;
  name: string;
  ladder: Ladder;
  score: number;
  race: (number | null)[];
}
export interface Highlight {
  title: string;
  text: string;
}
