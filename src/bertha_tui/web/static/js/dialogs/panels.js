// What the page shows from the guidance alone: the menu, the chat, the scores and the tracker.

import { openPanel } from "../actions.js";
import { actionEntry, entry } from "../buttons.js";
import { inWords, printed } from "../cards/names.js";
import { h } from "../dom.js";
import { colourOf, nameOf } from "../players.js";
import { scoreSheet } from "../screens/results.js";
import { sentence } from "../sentence.js";
import { game, state } from "../state.js";
import { cardRow } from "../table/seats.js";
import { chat, log } from "./talk.js";

/** @import { Panel } from "../state.js" */
/** @import { Card, Guidance, InGame } from "../types.js" */
/** @import { Content } from "./kinds.js" */

/** @type {Record<string, string>} */
const SECTIONS = {
  lobby: "Play",
  table: "The table",
  you: "You",
  cards: "Your cards",
  turn: "Your turn",
};

/** @param {Panel | null} panel @returns {Content | null} */
export function panelContent(panel) {
  const [{ guidance }, playing] = [state, game()];
  if (panel === "menu" && guidance) return { title: "Menu", body: menu(guidance), style: "drawer" };
  if (panel === "chat" && guidance?.view)
    return { title: "Chat", body: chat(), style: "drawer talk" };
  if (!playing) return null;
  if (panel === "log") return { title: "This deal", body: log(playing) };
  if (panel === "scores") return { title: "Score sheet", body: scoreSheet(playing.view) };
  if (panel === "tracker") return { title: "Cards gone by", body: tracker(playing) };
  return null;
}

/** Every action that the server offers. @param {Guidance} guidance */
function menu(guidance) {
  const looks = [
    entry({ label: "Score sheet" }, () => openPanel("scores")),
    entry({ label: "This deal, turn by turn" }, () => openPanel("log")),
    entry({ label: "Cards gone by" }, () => openPanel("tracker")),
  ];
  const names = new Set([
    ...Object.keys(SECTIONS),
    ...guidance.actions.map((action) => action.section),
  ]);
  const sections = [...names].map((name) => {
    // Moves that cannot be made would fill the menu with the same reason.
    const actions = guidance.actions.filter(
      (action) => action.section === name && !action.folded && !(name === "turn" && action.why_not),
    );
    const heading = h("h3.heading", {}, SECTIONS[name] ?? name);
    return (
      actions.length > 0 &&
      h("section", { key: name }, heading, h("ul", {}, actions.map(actionEntry)))
    );
  });
  return [game() && h("ul", {}, looks), ...sections];
}

/** @param {InGame} game */
function tracker({ view, tracker: { thrown, unseen } }) {
  const rows = thrown.map((cards, seat) =>
    h(
      "li",
      { vars: colourOf(view, seat) },
      h("bdi", {}, nameOf(view, seat)),
      cards.length ? cardRow(cards) : h("span.dim", {}, "nothing yet"),
    ),
  );
  return [
    h("h3.heading", {}, "Thrown"),
    h("ul.thrown", {}, rows),
    unseen && h("h3.heading", {}, "Copies that you have not seen"),
    unseen && unseenGrid(unseen),
  ];
}

/** @param {Record<Card, number>} unseen */
function unseenGrid(unseen) {
  const cells = Object.keys(unseen).map((card) => {
    const props = {
      class: { none: !unseen[card] },
      role: "img",
      "aria-label": `${inWords(card)}: ${unseen[card]}`,
    };
    return h("span", props, sentence(printed(card)), unseen[card]);
  });
  return h("div.unseen-cards", {}, cells);
}
