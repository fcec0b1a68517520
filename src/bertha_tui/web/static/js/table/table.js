// A game's screen: the board or the results, the prompt and its buttons, and your cards.

import { choose, openPanel } from "../actions.js";
import { bar, chatButton, prompt } from "../buttons.js";
import { chart } from "../chart.js";
import { chat, log } from "../dialogs/talk.js";
import { h } from "../dom.js";
import { iconButton } from "../icons.js";
import { results } from "../screens/results.js";
import { sentence } from "../sentence.js";
import { legal, state, update } from "../state.js";
import { controls } from "./controls.js";
import { hand } from "./hand.js";
import { piles } from "./piles.js";
import { seats } from "./seats.js";

/** @import { Child } from "../dom.js" */
/** @import { InGame } from "../types.js" */

/** @param {InGame} game */
export function table(game) {
  const { view, local } = game;
  const deal = view.last_deal ? "Last deal" : `Deal ${view.deal}`;
  const watchers = view.spectators ? ` · ${view.spectators} watching` : "";
  const place = local ? `${local.title}: ${local.progress}` : `${deal} · ${view.table}${watchers}`;
  const showsResults = game.deal_result && !state.looksAtTable;
  return h(
    "div.screen.table-screen",
    { key: "table", "data-phase": view.phase },
    bar(
      place,
      iconButton("scores", "Score sheet", () => openPanel("scores")),
      local ? closeButton() : chatButton(),
    ),
    h(
      "main",
      {},
      h(
        "div.stage",
        {},
        showsResults ? results(game) : board(game),
        aboveTab(),
        notes(game),
        local?.chart && chart(local.chart),
      ),
      h("div.call", {}, prompt(game), controls(game)),
      view.you !== null && !game.deal_result && hand(game),
    ),
    h(
      "aside.side",
      { "aria-label": "This deal, and the chat" },
      h("section", {}, h("h2.heading", {}, "This deal"), log(game)),
      !local && h("section.chat", { tabindex: -1 }, h("h2.heading", {}, "Chat"), chat()),
    ),
  );
}

/** For the eye alone: a screen reader reaches the whole board anyway. */
function aboveTab() {
  return h(
    "p.above",
    { key: "above", "aria-hidden": "true" },
    h("span.more", {}, "↑ more"),
    h("span.fit", {}, "↑ it fits up here"),
  );
}

function closeButton() {
  return legal("close").map(({ id, label }) => iconButton("close", label, () => choose(id)));
}

/** @param {InGame} game */
function board(game) {
  const latest = h("p.latest", {}, h("span", {}, sentence(game.log.at(-1) ?? "")));
  const props = { key: "board", tabindex: 0, role: "group", "aria-label": "The table" };
  const middle = h("div.middle", {}, piles(game), latest);
  return h(
    "div.scroll.felt",
    props,
    h(`div.board.seats-${game.view.seats.length}`, {}, seats(game), middle),
  );
}

/** @param {InGame} game */
function notes(game) {
  // The tray needs no words here: its cards are shown where they will lie.
  const told = game.notes.filter(({ kind }) => kind !== "tray");
  const found = told.map(({ kind, text }) => note(kind, sentence(text)));
  if (game.missed.length && state.missedRead !== game.missed.join()) {
    const lines = [
      h("b", {}, "Since your last move"),
      ...game.missed.map((line) => h("p", {}, sentence(line))),
    ];
    found.push(note("missed", lines, () => update({ missedRead: game.missed.join() })));
  }
  if (state.hint) {
    const words = h("p", { role: "alert" }, sentence(state.hint.text));
    found.push(note("hint", words, () => update({ hint: null })));
  }
  const props = { key: "notes", tabindex: 0, role: "group", "aria-label": "Notes" };
  return found.length > 0 && h("div.notes.scroll", props, found);
}

/** @param {string} kind @param {Child} words @param {() => void} [close] */
function note(kind, words, close) {
  const closer = close && iconButton("close", "Close this note", close);
  return h("div.note", { key: kind, class: kind }, h("div", {}, words), closer);
}
