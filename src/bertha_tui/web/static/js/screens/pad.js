// A score pad: what each player needs and the score, to be read from across a real table.

import { bar, buttonFor, vote } from "../buttons.js";
import { h } from "../dom.js";
import { scoreSheet } from "./results.js";

/** @import { AtPad, PadLine } from "../types.js" */

/** @param {AtPad} guidance */
export function pad({ view, board, situation }) {
  const buttons = situation.suggested.map((id, place) => buttonFor(id, place === 0));
  const [first, more] = [buttons.slice(0, 2), buttons.slice(2)];
  return h(
    "div.screen",
    { key: "pad" },
    bar(`score pad ${view.table}`),
    h(
      "main.at-pad",
      {},
      h(
        "div.scroll",
        { tabindex: 0, role: "group", "aria-label": "The score" },
        h(
          "div.page.pad",
          { vars: { players: board.lines.length } },
          h("h2.logo", { id: "prompt", tabindex: -1 }, board.headline),
          h("ol.pad-lines", {}, board.lines.map(line)),
          board.notes.map((text) => h("p.dim", {}, text)),
          view.sheet.length > 0 && h("div.wide", { tabindex: 0 }, scoreSheet(view)),
          h("div.buttons", {}, more, buttonFor("invite")),
        ),
      ),
      h("div.call", {}, situation.kind === "vote" ? vote() : h("div.buttons", {}, first)),
    ),
  );
}

/** @param {PadLine} player */
function line({ seat, name, needs, remark, score }) {
  return h(
    "li.panel",
    { key: seat },
    h("p.pad-name", {}, h("bdi", {}, name), " ", h("small", {}, remark)),
    h("p.needs", {}, needs),
    h("p.score", {}, score, h("span.unseen", {}, " points")),
  );
}
