// The seats round the table, each with its melds.

import { choose } from "../actions.js";
import { cardBack, cardEdge } from "../cards/card.js";
import { allInWords, identities, inWords, printed } from "../cards/names.js";
import { h } from "../dom.js";
import { avatar, colourOf, ladder, nameOf, nearSeat, placeOf } from "../players.js";
import { counted, sentence } from "../sentence.js";
import { legal, state } from "../state.js";

/** @import { ActionId, Card, InGame, ShownMeld, FlatSeat } from "../types.js" */

/** The grid areas, clockwise from your own. */
const PLACES = ["me", "a", "b", "c", "d", "e"];

/** In the order of play, ending with you. @param {InGame} game */
export function seats(game) {
  const first = nearSeat(game.view) + 1;
  return game.view.seats.map((_, step, all) => seat(game, (first + step) % all.length));
}

/** @param {InGame} game @param {number} index */
function seat(game, index) {
  const { view, progress } = game;
  const player = view.seats[index];
  const isYours = index === view.you;
  const isPlaying = !game.deal_result && view.turn === index;
  const place = PLACES[placeOf(view, index)];
  const melds = game.melds.flatMap((each, n) =>
    each.owner === index ? [meld(game, each, n)] : [],
  );
  if (isYours && state.picked.length && legal("meld").length) melds.push(newMeld());
  const coaching =
    isYours && progress && h("span.tag", { class: { urgent: progress.urgent } }, progress.text);
  const open = game.local?.hands[index];
  return h(
    `section.seat.at-${place}`,
    {
      key: index,
      class: { near: place === "me", awaited: isPlaying },
      vars: { ...colourOf(view, index), place },
      "data-spot": `seat-${index}`,
    },
    h(
      "div.who",
      {},
      avatar(player),
      h("h2", {}, h("bdi", {}, nameOf(view, index))),
      isPlaying && h("span.tag.turn", {}, "turn"),
      h("span.score", {}, `${player.score} pts`),
    ),
    h(
      "p.goal",
      {},
      player.down ? h("span.tag.down", {}, "down") : h("span", {}, game.needs[index]),
      player.down && coaching,
      player.down && !isYours && h("span.dim", {}, counted(player.cards, "card")),
      ladder(game.ladders[index]),
      absence(player),
      game.statuses[index] && h("span.tag", {}, game.statuses[index]),
      !(open || isYours || player.down) && holding(player, game.tracker.taken[index]),
    ),
    open &&
      h(
        "div.open-hand",
        {},
        [open.slice(0, 7), open.slice(7)].map(
          (cards) => cards.length > 0 && cardRow(cards, isPlaying ? game.local?.lit : []),
        ),
      ),
    // The room for your own is kept, so that picking a card moves nothing.
    (melds.length > 0 || isYours) && h("div.melds", {}, melds.length ? melds : coaching),
  );
}

/** @param {FlatSeat} player */
function absence({ away, stand_in }) {
  if (stand_in) return h("span.tag", {}, "bot stands in");
  return away && h("span.tag", {}, away);
}

/** @param {FlatSeat} player @param {Card[]} taken */
function holding(player, taken) {
  const backs = Array.from({ length: player.cards }, () => h("span", {}, cardBack()));
  return h(
    "span.holding",
    {},
    h("span.row.backs", { role: "img", "aria-label": counted(player.cards, "card") }, backs),
    taken.length > 0 && h("span", {}, sentence(`took ${taken.map(printed).join(" ")}`)),
  );
}

/** Overlapping cards, for looking at. @param {Card[]} cards @param {Card[]} [lit] */
export function cardRow(cards, lit = []) {
  const props = { role: "img", "aria-label": allInWords(cards) || "no cards" };
  return h(
    "span.row",
    props,
    cards.map((card) => h("span", {}, cardEdge(card, { class: { lit: lit.includes(card) } }))),
  );
}

/** @param {InGame} game @param {ShownMeld} shown @param {number} index */
function meld(game, shown, index) {
  const fits = game.fits.includes(index) && (isOffered("add", index) || isOffered("swap", index));
  const ids = identities(shown.cards);
  const cards = shown.cards.map((card, place) => {
    const marks = {
      staged: shown.staged_places.includes(place),
      fresh: shown.fresh_places.includes(place),
    };
    const props = { class: marks, "data-spot": `meld-${index} ${ids[place]}` };
    return h("span", { key: ids[place] }, cardEdge(card, props, shown.stands_for?.[place]));
  });
  const words = shown.cards.map((card, place) => {
    const meant = shown.stands_for?.[place] ?? card;
    return !game.wilds.includes(card) || meant === card
      ? inWords(card)
      : `${inWords(card)} as ${inWords(meant)}`;
  });
  const swaps = fits && !isOffered("add", index);
  const offer = swaps ? "Your card swaps for the wild card." : "Your card fits here.";
  const remarks = [shown.staged && "Not laid yet.", fits && offer].filter(Boolean);
  return h(
    "button.meld",
    {
      key: index,
      type: "button",
      class: { fits, swaps },
      tabindex: state.picked.length ? 0 : -1,
      "data-number": index + 1,
      "aria-label": [`${shown.kind} ${index + 1}: ${words.join(", ")}.`, ...remarks].join(" "),
      on: { click: () => addTo(index) },
    },
    h("span.row", {}, cards),
  );
}

function newMeld() {
  const props = { key: "new", type: "button", on: { click: () => choose("meld") } };
  return h("button.meld.new", props, "New meld");
}

/** Put the picked cards on this meld. @param {number} index */
export function addTo(index) {
  choose("add", { action: ["add", "swap"], meld: index });
}

/** @param {ActionId} id @param {number} index */
function isOffered(id, index) {
  return legal(id).some((action) => action.meld === index);
}
