// The lobby: your games, the ways into a new one, and the other tables.

import { perform } from "../actions.js";
import { actionEntry, bar, vote } from "../buttons.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { avatar } from "../players.js";
import { fan } from "./welcome.js";

/** @import { Child } from "../dom.js" */
/** @import { OfferedAction, Guidance } from "../types.js" */

/** @param {Guidance} guidance */
export function lobby(guidance) {
  const actions = guidance.actions.filter((action) => !action.why_not);
  const tables = actions.filter((action) => action.listing);
  const ways = actions.filter((action) => action.section === "lobby" && !action.listing);
  const yours = tables.filter((action) => action.id === "back_to");
  const others = tables.filter((action) => action.id !== "back_to");
  const own = actions.filter((action) => action.section === "you");
  const greeting = h(
    "h2.logo",
    { id: "prompt", tabindex: -1 },
    "Hello, ",
    h("bdi", {}, guidance.name),
  );
  return h(
    "div.screen",
    { key: "lobby" },
    bar(""),
    h(
      "main.scroll",
      {},
      h(
        "div.page.lobby",
        {},
        h("div.hero", {}, fan(), greeting),
        h(
          "div.column",
          {},
          yours.length > 0 && section("Your games", yours.map(listing)),
          h("ul.tiles", {}, ways.map(tile)),
          others.length > 0 && section("Other tables", others.map(listing)),
        ),
        h("div.column", {}, section("More", own.map(actionEntry))),
      ),
    ),
    guidance.situation.kind === "vote" &&
      h("aside.call", { "aria-label": "A question for you" }, vote()),
  );
}

/** @param {string} title @param {Child} rows */
function section(title, rows) {
  return h("section.panel.list", { key: title }, h("h2", {}, title), h("ul", {}, rows));
}

/** @param {OfferedAction} action @param {number} place */
function tile(action, place) {
  const props = {
    type: "button",
    class: { primary: place === 0 },
    on: { click: () => perform(action) },
  };
  return h(
    "li",
    { key: action.id },
    h("button.button", props, h("b", {}, action.label), h("small", {}, action.about)),
  );
}

/** @param {OfferedAction} action */
function listing(action) {
  const { table, players = [], your_turn, your_vote } = action.listing ?? {};
  const faces = players.map((name, seat) =>
    h("span", { vars: { colour: `var(--seat-${seat % 6})` } }, avatar({ name })),
  );
  const words = [
    h("b", {}, action.label),
    h("small", {}, players.join(", ")),
    h("small", {}, action.about),
  ];
  return h(
    "li",
    { key: table },
    h(
      "button.entry",
      {
        type: "button",
        class: { calling: your_turn || your_vote },
        on: { click: () => perform(action) },
      },
      h("span", {}, words),
      h("span.faces", {}, faces),
      icon("next"),
    ),
  );
}
