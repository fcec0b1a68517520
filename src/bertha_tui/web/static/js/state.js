// All that the page knows: the server's guidance, and the little that is the page's own.

import { arranged } from "./cards/names.js";

/** @import { ActionId, Card, Dialog, Guidance, InGame } from "./types.js" */

/**
 * @typedef {"menu" | "chat" | "log" | "scores" | "tracker"} Panel
 * @typedef {{ text: string, kind: "plain" | "alarm" | "chat", key: number }} Toast
 */

/** The name under which the join phrase is kept, from when it is typed until the player is in. */
export const PHRASE = "phrase";
const STORED = "bertha";

export const state = {
  /** @type {Guidance | null} */
  guidance: null,
  /** @type {"connecting" | "online" | "reconnecting"} */
  link: "connecting",
  /** Why the page waits to be asked before it goes on. @type {{ message: string, button: string } | null} */
  halt: null,
  /** Whether an action is on its way to the server, and whether that is taking long. */
  busy: false,
  isSlow: false,
  /** The server's open dialogs. The last is on show. @type {Dialog[]} */
  dialogs: [],
  /** Why the last answer to that dialog was refused. */
  refusal: "",
  /** @type {Panel | null} */
  panel: null,
  /** The identities of the picked cards. @type {string[]} */
  picked: [],
  /** Whether the server has yet to say what can be done with them. */
  isPicking: false,
  /** The order of the hand, while the server has yet to take it. @type {readonly Card[] | null} */
  order: null,
  /** The identity of the card that the Tab key comes to. */
  cursor: "",
  /** @type {{ text: string, card?: Card | null, moment: string } | null} */
  hint: null,
  /** The lines of "Since your last move" that have been closed. */
  missedRead: "",
  /** After a deal, whether the table is shown in place of the results. */
  looksAtTable: false,
  /** What has been typed and not yet sent, by what it is for. @type {Record<string, string>} */
  drafts: {},
  /** Whether a form shows all its settings. */
  isUnfolded: false,
  /** Whose all this is, and at which game and deal. It is empty until this tab has been in. */
  whose: "",
  hasUnread: false,
  /** @type {Toast[]} */
  toasts: [],
  /** News that is told only once, and so stays until it is closed. @type {string[]} */
  notices: [],
};

Object.assign(state, JSON.parse(sessionStorage.getItem(STORED) ?? "{}"));

/** Keep the page's own state through a reload. */
function store() {
  const { panel, picked, hint, missedRead, looksAtTable, drafts, isUnfolded, whose } = state;
  const { hasUnread, notices } = state;
  const own = { panel, picked, hint, missedRead, looksAtTable, drafts, isUnfolded, whose };
  sessionStorage.setItem(STORED, JSON.stringify({ ...own, hasUnread, notices }));
}

/** @param {string} purpose @param {string} text */
export function keepDraft(purpose, text) {
  update({ drafts: { ...state.drafts, [purpose]: text } });
}

let draw = () => {};
let isDue = false;

/** @param {() => void} how */
export function drawWith(how) {
  draw = how;
}

/** Change the state. The page is drawn once, after all the changes made at one go. @param {Partial<typeof state>} changes */
export function update(changes) {
  Object.assign(state, changes);
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    draw();
    store();
  });
}

/** The guidance, if a game is on show. @returns {InGame | null} */
export function game() {
  const { guidance, order } = state;
  if (!(guidance && "melds" in guidance)) return null;
  const told = /** @type {InGame} */ (guidance);
  return order ? { ...told, hand: arranged(told.hand, order), groups: [] } : told;
}

/** The actions with this id that can be done just now. @param {ActionId} id */
export function legal(id) {
  return state.guidance?.actions.filter((action) => action.id === id && !action.why_not) ?? [];
}

const MOST_TOASTS = 2;
let toasts = 0;

/** Show a sentence for as long as it takes to read. @param {string} text @param {Toast["kind"]} [kind] */
export function toast(text, kind = "plain") {
  const added = { text, kind, key: toasts++ };
  const others = state.toasts.filter((each) => each.text !== text);
  update({ toasts: [...others, added].slice(-MOST_TOASTS) });
  const remove = () => update({ toasts: state.toasts.filter((each) => each !== added) });
  setTimeout(remove, 2500 + 50 * text.length);
}
