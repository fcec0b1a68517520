// The end of a deal, the end of a game, and the score sheet.

import { buttonFor } from "../buttons.js";
import { h } from "../dom.js";
import { avatar, colourOf, ladder, nameOf } from "../players.js";
import { cardRow } from "../table/seats.js";
import { fan } from "./welcome.js";

/** @import { DealResult, GameResult, InGame, FlatView } from "../types.js" */

/** @param {InGame} game */
export function results({ view, deal_result: deal, game_result: ending }) {
  const { headline, yours } = ending ?? deal ?? {};
  const hasWon = ending?.places.some(({ place, seat }) => place === 1 && seat === view.you);
  return h(
    "div.scroll",
    { key: "results", tabindex: 0, role: "group", "aria-label": "Results" },
    h(
      "div.page.results",
      {},
      h(
        "div.headline",
        { class: { won: hasWon } },
        hasWon && fan(),
        h("h2.logo", {}, headline),
        yours && h("p", {}, yours),
      ),
      ending && places(view, ending),
      ending && h("div.buttons", {}, buttonFor("review_game"), buttonFor("costliest")),
      ending && story(ending),
      deal && catches(view, deal),
    ),
  );
}

/** What each player was caught with. @param {FlatView} view @param {DealResult} deal */
function catches(view, deal) {
  const rows = deal.players.map((player) =>
    h(
      "li",
      { key: player.seat, vars: colourOf(view, player.seat) },
      avatar(view.seats[player.seat]),
      h(
        "div",
        {},
        h(
          "p.goal",
          {},
          h("bdi", {}, player.name),
          ladder(player.ladder),
          h("span", { class: player.down ? "good" : "dim" }, player.fate),
          view.seats[player.seat].ready && h("span.tag", {}, "ready"),
        ),
        player.left.length > 0 && cardRow(player.left),
      ),
      h(
        "p.figure-pair",
        {},
        h("b", {}, player.left.length ? `+${player.points}` : "out"),
        h("small", {}, `${player.score} in all`),
      ),
    ),
  );
  return h(
    "section.panel",
    {},
    h("h3.heading", {}, `Deal ${view.deal}`),
    h("ol.standing", {}, rows),
  );
}

/** @param {FlatView} view @param {GameResult} ending */
function places(view, ending) {
  const rows = ending.places.map(({ place, seat, name, ladder: { made, rungs }, score, race }) => {
    const deals = race.map((contract) => h("i", { class: { made: contract } }, contract));
    return h(
      "li",
      { key: seat, vars: colourOf(view, seat) },
      h("span.avatar", {}, place),
      h("div", {}, h("bdi", {}, name), h("p.race", { "aria-hidden": "true" }, deals)),
      h("p.figure-pair", {}, h("b", {}, `${made} of ${rungs}`), h("small", {}, `${score} points`)),
    );
  });
  const key = h("p.dim.key", {}, "Each square is a deal, with the contract that was made in it.");
  return h(
    "section.panel",
    {},
    h("h3.heading", {}, "Final places"),
    h("ol.standing", {}, rows),
    key,
  );
}

/** @param {GameResult} ending */
function story(ending) {
  const lines = ending.story.map(({ title, text }) =>
    h("div", {}, h("dt", {}, title), h("dd", {}, text)),
  );
  return h("section.panel", {}, h("h3.heading", {}, "The story"), h("dl.story", {}, lines));
}

/** As it would be kept on paper: a contract that was made has a ring round its number. @param {FlatView} view */
export function scoreSheet(view) {
  if (!view.sheet.length) return h("p", {}, "No deal has been scored yet.");
  const names = view.seats.map((_, seat) => h("th", { scope: "col" }, nameOf(view, seat)));
  const rows = view.sheet.map((row, deal) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, deal + 1),
      row.map(({ contract, down, out, points, score }) =>
        h(
          "td",
          {},
          h(
            "i",
            {
              class: { made: down },
              role: "img",
              "aria-label": `contract ${contract} ${down ? "made" : "missed"}`,
            },
            contract,
          ),
          h("b", {}, score),
          h("small", {}, out ? "out" : `+${points}`),
        ),
      ),
    ),
  );
  return h(
    "table.paper",
    {},
    h("caption", {}, "A ring marks a contract that was made. The fewer points, the better."),
    h("thead", {}, h("tr", {}, h("th", { scope: "col" }, "Deal"), names)),
    h("tbody", {}, rows),
  );
}
