// Your cards: tap one to pick it, or drag it along the hand, to a meld or to the discard pile.

import { arrange, choose } from "../actions.js";
import { cardFace } from "../cards/card.js";
import { cardOf, identities, inWords } from "../cards/names.js";
import { h } from "../dom.js";
import { pick } from "../session.js";
import { game as currentGame, state, update } from "../state.js";
import { followPress, preventFlick } from "./drag.js";
import { addTo } from "./seats.js";

/** @import { InGame } from "../types.js" */

const CARDS_IN_A_ROW = 7;

/** @param {InGame} game */
export function hand(game) {
  const ids = identities(game.hand);
  const cursor = ids.includes(state.cursor) ? state.cursor : ids[0];
  const drawn = game.drawn ? game.hand.lastIndexOf(game.drawn) : -1;
  const grouping = game.groups.flatMap(({ label, cards }) =>
    cards.map((_, place) => ({ label, first: place === 0, last: place === cards.length - 1 })),
  );
  const slots = game.hand.map((card, place) => {
    const identity = ids[place];
    const group = grouping.at(place);
    const marks = {
      drawn: place === drawn,
      layable: game.layable.includes(card),
      lit: game.local?.lit.includes(card) || state.hint?.card === card,
    };
    const name = [
      inWords(card),
      marks.drawn && "just drawn",
      marks.layable && "can be laid",
      group?.label,
    ];
    const button = h(
      "button",
      {
        type: "button",
        tabindex: identity === cursor ? 0 : -1,
        "aria-label": name.filter(Boolean).join(", "),
        "aria-pressed": String(state.picked.includes(identity)),
        on: {
          click: () => toggle(identity),
          focus: () => update({ cursor: identity }),
          pointerdown: (press) => drag(press, identity),
          touchmove: preventFlick,
        },
      },
      cardFace(card, { class: marks, "data-spot": `hand ${identity}` }),
    );
    const label = group && h("span.group", { "aria-hidden": "true" }, group.first && group.label);
    return h(
      "div.slot",
      {
        key: identity,
        class: { first: group?.first, last: group?.last },
        "data-identity": identity,
      },
      button,
      label,
    );
  });
  // The room that the cards will need after the next draw, so that nothing jumps during a turn.
  const many = game.view.hand.length + (game.drawn ? 0 : 1) > CARDS_IN_A_ROW;
  const props = {
    role: "group",
    "aria-label": "Your cards",
    class: { labelled: grouping.length, many },
  };
  return h("div.hand", props, slots);
}

/** @param {string} identity @param {string[]} [picked] */
function toggle(identity, picked = state.picked) {
  const others = picked.filter((each) => each !== identity);
  pick(others.length < picked.length ? others : [...others, identity]);
}

/** @param {PointerEvent} press @param {string} identity */
function drag(press, identity) {
  const before = state.picked;
  followPress(press, {
    targets: ".slot, .meld, .pile.discard",
    // The card is picked while it is held, so that the places where it can go light up.
    lift() {
      if (!before.includes(identity)) pick([identity]);
    },
    drop(target, isShort) {
      if (target?.dataset.identity === identity && isShort) {
        // A finger that slid without leaving its card meant a tap.
        toggle(identity, before);
      } else if (!target || target.dataset.identity) {
        if (target?.dataset.identity) moveCard(identity, target.dataset.identity);
        pick(before);
      } else if (target.dataset.number) {
        addTo(Number(target.dataset.number) - 1);
      } else if (target.matches(".meld")) {
        choose("meld");
      } else {
        choose("discard", { picked: [cardOf(identity)] });
      }
    },
  });
}

/** Put one card of the hand where another is. @param {string} moved @param {string} onto */
export function moveCard(moved, onto) {
  const order = identities(currentGame()?.hand ?? []);
  const [from, to] = [order.indexOf(moved), order.indexOf(onto)];
  if (from < 0 || to < 0 || from === to) return;
  order.splice(to, 0, ...order.splice(from, 1));
  arrange(order.map(cardOf));
}
