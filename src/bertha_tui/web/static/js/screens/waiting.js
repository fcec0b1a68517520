// A table before its game starts.

import { choose, perform } from "../actions.js";
import { bar, button, buttonFor, chatButton, prompt } from "../buttons.js";
import { h } from "../dom.js";
import { iconButton } from "../icons.js";
import { avatar, colourOf } from "../players.js";
import { counted, sentence } from "../sentence.js";
import { legal } from "../state.js";

/** @import { AtTable, FlatSeat } from "../types.js" */

/** @param {AtTable} guidance */
export function waitingRoom(guidance) {
  const { view, situation } = guidance;
  const invite = legal("invite").length > 0 && button("Invite someone", () => choose("invite"));
  const suggested = situation.suggested.filter((id) => id !== "invite");
  return h(
    "div.screen",
    { key: "waiting", "data-phase": view.phase },
    bar("waiting room", chatButton()),
    h(
      "main.waiting",
      {},
      h(
        "div.scroll",
        {},
        h(
          "div.page",
          {},
          h("section.oval", {}, h("h2.heading", {}, "Table"), h("p.code", {}, view.table), invite),
          guidance.notes.map(({ text }) => h("p.note", {}, h("span", {}, sentence(text)))),
          h(
            "section.panel",
            { key: "players" },
            h("h2", {}, "Players"),
            h(
              "ol.chairs",
              {},
              view.seats.map((player, seat) => chair(guidance, player, seat)),
            ),
            view.spectators > 0 && h("p.dim", {}, `${counted(view.spectators, "spectator")}`),
          ),
          h(
            "section.panel",
            { key: "rules" },
            h("h2", {}, "House rules"),
            h(
              "ul.rules",
              {},
              guidance.house_rules.map((rule) => h("li", {}, rule)),
            ),
            h("div.buttons", {}, buttonFor("change_table")),
          ),
        ),
      ),
      h(
        "div.call",
        {},
        prompt(guidance),
        h(
          "div.buttons",
          { key: situation.kind, class: { unasked: situation.kind === "vote" } },
          suggested.map((id, place) => buttonFor(id, place === 0)),
        ),
      ),
    ),
  );
}

/** @param {AtTable} guidance @param {FlatSeat} player @param {number} seat */
function chair({ view, statuses }, player, seat) {
  if (player.name === null)
    return h(
      "li.free",
      { key: seat },
      h("span.avatar"),
      h("span.dim", {}, statuses[seat] || "free seat"),
    );
  const remarks = [
    seat === view.you && "you",
    seat === view.host && "runs the table",
    player.level && `${player.level} bot`,
    player.has_cut && "has cut the deck",
    player.away,
    statuses[seat],
  ];
  const removal = legal("remove").find((action) => action.seat === seat);
  return h(
    "li",
    { key: seat, vars: colourOf(view, seat) },
    avatar(player),
    h("span", {}, h("bdi", {}, player.name), h("small", {}, remarks.filter(Boolean).join(" · "))),
    removal && iconButton("close", removal.label, () => perform(removal)),
  );
}
