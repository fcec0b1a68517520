// The stock and the discard pile.

import { choose } from "../actions.js";
import { cardBack, cardFace } from "../cards/card.js";
import { inWords } from "../cards/names.js";
import { h } from "../dom.js";

import { legal, state, toast } from "../state.js";
import { followPress, preventFlick } from "./drag.js";

/** @import { ActionId, InGame } from "../types.js" */

/** @param {InGame} game */
export function piles({ view, tracker }) {
  const takesCard = state.picked.length === 1 && legal("discard").length > 0;
  const top = view.discard;
  const beneath = tracker.pile.at(-2);
  return h(
    "div.piles",
    {},
    h(
      "button.pile.stock",
      {
        type: "button",
        class: { open: legal("draw_stock").length },

        on: {
          click: () => choose("draw_stock"),
          pointerdown: dragToDraw("draw_stock"),
          touchmove: preventFlick,
        },
      },
      h("span.heap", {}, cardBack({ "data-spot": "stock" }), h("span.count", {}, view.stock)),
      h("span.unseen", {}, " cards in the "),
      "stock",
    ),
    h(
      "button.pile.discard",
      {
        type: "button",
        class: { open: takesCard || legal("draw_discard").length },
        "aria-label": `Discard pile: ${top ? inWords(top) : "empty"}`,
        on: {
          click: tapDiscardPile,
          pointerdown: dragToDraw("draw_discard"),
          touchmove: preventFlick,
        },
      },
      h(
        "span.heap",
        {},
        beneath && cardFace(beneath, { key: "beneath", class: "beneath" }),
        top &&
          cardFace(top, {
            key: tracker.pile.length,
            "data-spot": `discard-${tracker.pile.length} ${top}`,
          }),
      ),
      "discard",
    ),
  );
}

function tapDiscardPile() {
  if (!legal("discard").length) choose("draw_discard");
  else if (state.picked.length) choose("discard");
  else toast("Tap one of your cards first, then the pile.");
}

/** @param {ActionId} id */
function dragToDraw(id) {
  /** @param {PointerEvent} press */
  return (press) => {
    if (!legal(id).length) return;
    followPress(press, { targets: ".hand, .call, .near", drop: (target) => target && choose(id) });
  };
}
