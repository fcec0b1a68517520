// The first screen: the questions on the way in, or why the page has stopped.

import { button } from "../buttons.js";
import { cardFace } from "../cards/card.js";
import { dialogContent } from "../dialogs/kinds.js";
import { h } from "../dom.js";
import { connect } from "../session.js";
import { state } from "../state.js";

const FAN = ["Ts", "Jd", "Qc", "Kh", "2s"];

/** The game's emblem. */
export function fan() {
  const cards = FAN.map((card, place) => cardFace(card, { vars: { turn: place - 2 } }));
  return h("div.fan", { "aria-hidden": "true" }, cards);
}

export function welcome() {
  return h(
    "main.welcome.scroll",
    { key: "welcome" },
    h(
      "div",
      {},
      fan(),
      h("h1.logo", {}, "Big Bertha"),
      h("p", {}, "A family contract rummy from Nova Scotia"),
    ),
    entryPanel(),
  );
}

function entryPanel() {
  const dialog = state.dialogs.at(-1);
  if (state.halt) {
    const { message, button: label } = state.halt;
    return h(
      "div.panel.door",
      { key: "halt" },
      h("p", { role: "alert" }, message),
      button(label, connect, true),
    );
  }
  if (!dialog) return h("p", {}, "Setting the table…");
  const { title, body, footer } = dialogContent(dialog);
  return h(
    "div.panel.door",
    { key: dialog.number },
    dialog.kind !== "ask" && h("h2", {}, title),
    body,
    footer,
  );
}
