// Playing by keyboard. Tab and Enter reach everything; these are the short cuts.

import { choose, dismiss, openPanel } from "../actions.js";
import { all } from "../dom.js";
import { pick } from "../session.js";
import { game, state } from "../state.js";
import { moveCard } from "./hand.js";

/** @import { ActionId } from "../types.js" */

/** The same letters as in a terminal. @type {Record<string, ActionId>} */
const ACTIONS = {
  d: "draw_stock",
  t: "draw_discard",
  x: "discard",
  m: "meld",
  a: "add",
  w: "swap",
  u: "take_back",
  h: "hint",
  o: "sort",
  g: "group",
};

/** @type {Record<string, number>} */
const STEPS = { ArrowLeft: -1, ArrowRight: 1 };

export function listenForKeys() {
  addEventListener("keydown", (event) => {
    const isCovered = state.panel || state.dialogs.length;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Escape" && isCovered && state.guidance) {
      event.preventDefault();
      return dismiss();
    }
    if (event.key.length === 1 && event.key !== " ") chatBox()?.focus();
    if (!game() || isCovered || document.activeElement?.matches("input, .chat, .chat *")) return;
    const isReplay = game()?.situation.kind === "replay";
    if (isReplay && event.key in STEPS) stepReplay(STEPS[event.key], event.shiftKey);
    else if (event.key in STEPS) step(STEPS[event.key], event.shiftKey);
    else if (event.repeat) return;
    else if (event.key === "Escape") pick([]);
    else if (event.key === "s") openPanel("scores");
    else if (event.key === "l")
      choose(game()?.melds.some((meld) => meld.staged) ? "lay" : "lay_best");
    else if (event.key in ACTIONS) choose(ACTIONS[event.key]);
    else return;
    event.preventDefault();
  });
}

/** The chat's box, if the chat is what the player has turned to. */
function chatBox() {
  const chat =
    document.querySelector("dialog.talk[open]") ?? document.activeElement?.closest(".chat");
  return chat?.querySelector("input");
}

/** Go to the next card, or carry this one there. @param {number} by @param {boolean} carrying */
function step(by, carrying) {
  const slots = all(".slot");
  const from = slots.findIndex((slot) => slot.contains(document.activeElement));
  const to = from < 0 ? slots[0] : slots.at((from + by) % slots.length);
  if (carrying && from >= 0) moveCard(state.cursor, to?.dataset.identity ?? "");
  // The focus goes by place, since a card that passes its twin takes the twin's identity.
  const place = slots.indexOf(to ?? slots[0]);
  queueMicrotask(() => all(".slot button")[place]?.focus());
}

/** @param {number} by @param {boolean} wholeTurn */
function stepReplay(by, wholeTurn) {
  choose(`${by > 0 ? "next" : "previous"}_${wholeTurn ? "turn" : "move"}`);
}
