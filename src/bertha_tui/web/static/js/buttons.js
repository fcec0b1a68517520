// The server's actions as buttons, and the bar at the top of every screen.

import { choose, openPanel, perform } from "./actions.js";
import { h } from "./dom.js";
import { icon, iconButton } from "./icons.js";
import { sentence } from "./sentence.js";
import { legal, state } from "./state.js";

/** @import { Child } from "./dom.js" */
/** @import { ActionId, OfferedAction, Guidance } from "./types.js" */

/** What to call a button that stands for several actions. @type {Partial<Record<ActionId, string>>} */
const GROUP_LABELS = {
  add_bot: "Add a bot",
  stand_in: "Let a bot stand in",
  take_seat: "Ask for a bot's seat",
};

/** @param {string} label @param {() => unknown} click @param {boolean} [primary] */
export function button(label, click, primary = false) {
  const props = { key: label, type: "button", class: { primary }, on: { click } };
  return h("button.button", props, sentence(label));
}

/** A button for the actions with this id, or nothing if none can be done. @param {ActionId} id @param {boolean} [primary] */
export function buttonFor(id, primary = false) {
  const [first, ...others] = legal(id);
  if (!first) return null;
  return button(
    others.length ? (GROUP_LABELS[id] ?? first.label) : first.label,
    () => choose(id),
    primary,
  );
}

/** A row of a list. @param {{ label: string, about?: string }} item @param {() => unknown} click @param {boolean} [disabled] */
export function entry({ label, about }, click, disabled = false) {
  const props = { type: "button", "aria-disabled": disabled && "true", on: { click } };
  const words = h(
    "span",
    {},
    h("b", {}, sentence(label)),
    about && h("small", {}, sentence(about)),
  );
  return h("li", { key: label }, h("button.entry", props, words, !disabled && icon("next")));
}

/** @param {OfferedAction} action */
export function actionEntry(action) {
  const { label, about, why_not } = action;
  return entry(
    { label, about: why_not ?? about },
    () => why_not || perform(action),
    Boolean(why_not),
  );
}

/** The sentence that says what the table waits for. @param {Guidance} guidance */
export function prompt({ situation }) {
  const props = { id: "prompt", tabindex: -1, class: { yours: situation.yours } };
  return h("p.prompt", props, h("span", {}, sentence(situation.sentence)));
}

/** @param {string} place @param {Child[]} buttons */
export function bar(place, ...buttons) {
  const title = h("h1", {}, h("span.brand", {}, "Big Bertha"), " ", place);
  return h(
    "header.bar",
    {},
    title,
    ...buttons,
    iconButton("menu", "Menu", () => openPanel("menu")),
  );
}

export function chatButton() {
  const label = state.hasUnread ? "Chat: new messages" : "Chat";
  return iconButton("chat", label, () => openPanel("chat"), state.hasUnread);
}

/** A question that has come unasked, and its two answers. */
export function vote() {
  const question = h("span", {}, state.guidance?.situation.sentence);
  return [h("p.prompt.yours", { role: "alert" }, question), voteButtons()];
}

export function voteButtons() {
  const key = state.guidance?.actions.find(({ id }) => id === "vote_yes")?.basis;
  return h("div.buttons.unasked", { key }, buttonFor("vote_no"), buttonFor("vote_yes", true));
}
