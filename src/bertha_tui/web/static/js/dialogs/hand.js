// One player's line in a pad's form. Its buttons and keypads only write the words that could be
// typed in a terminal, such as "down 25" or "cards K 5", and the server says what they come to.

import { all, h } from "../dom.js";
import { draftName, setField } from "../session.js";
import { state, update } from "../state.js";

/** @import { AtPad, ShownField, ShownForm } from "../types.js" */
/** @typedef {{ how: string, isCards: boolean, left: string }} Hand */

/** The field whose keypad of cards is open. */
let counting = "";

/** @param {ShownForm} form @param {ShownField} shown */
export function handField(form, shown) {
  const { key, label, about } = shown;
  const [hand, id] = [handOf(form, shown), `field-${key}`];

  /** @param {Partial<Hand>} changes */
  function change(changes) {
    const { how, isCards, left } = { ...hand, ...changes };
    const text = [how, isCards && left && "cards", left].filter(Boolean).join(" ");
    setField(form, key, { text });
  }

  const markOut = () => {
    for (const each of form.fields) {
      if (handOf(form, each).how === "out") setField(form, each.key, { text: "" });
    }
    if (hand.how !== "out") change({ how: "out", left: "" });
  };
  const markDown = () => {
    change({ how: hand.how === "down" ? "" : "down" });
    // A phone brings up its keypad only in answer to the tap itself.
    if (!hand.left && counting !== key) document.getElementById(id)?.focus();
  };
  const showCards = () => {
    counting = counting === key ? "" : key;
    update({});
  };
  const box = h("input", {
    id,
    value: hand.isCards ? "" : hand.left,
    inputmode: "numeric",
    autocomplete: "off",
    placeholder: hand.how === "out" ? "0" : "points",
    "aria-label": `${label}: points`,
    on: {
      input: ({ target }) => change({ left: target.value, isCards: false }),
      focus: ({ target }) => target.select(),
      keyup: (event) => event.key === "Enter" && goToNextBox(event.target),
    },
  });
  return h(
    "div.field.hand-left",
    { key, role: "group", "aria-label": label },
    h("b", {}, h("bdi", {}, label)),
    h(
      "div.values",
      {},
      toggle("Out", hand.how === "out", markOut),
      toggle("Down", hand.how === "down", markDown),
      box,
      toggle("Cards", counting === key, showCards),
    ),
    counting === key && keypad(hand, change),
    h("small", {}, hand.isCards && h("b", {}, `${hand.left}. `), about),
  );
}

/** @param {ShownForm} form @param {ShownField} shown @returns {Hand} */
function handOf(form, { key, word }) {
  const text = state.drafts[draftName(form, key)] ?? word;
  const [, how = "", cards, left = ""] = text.match(/^(out|down)? ?(cards )?(.*)/s) ?? [];
  return { how, isCards: Boolean(cards), left };
}

/** @param {string} label @param {boolean} isOn @param {() => unknown} click */
function toggle(label, isOn, click) {
  const props = { type: "button", "aria-pressed": String(isOn), "data-once": true, on: { click } };
  return h("button", props, label);
}

/** @param {HTMLElement} box */
function goToNextBox(box) {
  const stops = all('.hand-left input[placeholder="points"], .foot .primary');
  stops[stops.indexOf(box) + 1]?.focus();
}

/** @param {Hand} hand @param {(changes: Partial<Hand>) => unknown} change */
function keypad(hand, change) {
  const cards = hand.isCards ? hand.left.split(" ") : [];
  /** @param {string} label @param {string[]} after */
  const press = (label, after) => {
    const click = () => change({ left: after.join(" "), isCards: true });
    return h("button", { type: "button", "data-repeats": true, on: { click } }, label);
  };
  const { ranks } = /** @type {AtPad} */ (state.guidance);
  return h(
    "div.values.keypad",
    { key: "keypad" },
    ranks.map((rank) => press(rank, [...cards, rank])),
    press("Undo", cards.slice(0, -1)),
  );
}
