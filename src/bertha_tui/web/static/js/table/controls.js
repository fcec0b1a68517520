// The row of buttons under the prompt: what the server suggests, or what the picked cards can do.

import { choose } from "../actions.js";
import { button, buttonFor, voteButtons } from "../buttons.js";
import { printed } from "../cards/names.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { pick } from "../session.js";
import { legal, state, update } from "../state.js";

/** @import { Sketch } from "../dom.js" */
/** @import { IconName } from "../icons.js" */
/** @import { ActionId, InGame } from "../types.js" */

/** The buttons for the actions that take picked cards. @type {Map<ActionId, string>} */
const WITH_CARDS = new Map([
  ["meld", "Make a meld"],
  ["add", "Add to a meld"],
  ["swap", "Swap"],
]);

/** On a phone, longer labels than this take the place of the tools. */
const ROOM_BESIDE_TOOLS = 30;
const BUTTONS_IN_A_ROW = 4;

/** @param {InGame} game */
export function controls(game) {
  if (game.situation.kind === "replay") return h("div.buttons", {}, ...steps(game));
  if (game.situation.kind === "vote") return voteButtons();
  const forCards = cardButtons(game);
  if (forCards.length) return withCardsPicked(game, forCards);
  const labels = game.situation.suggested.map((id) => legal(id)[0]?.label ?? "");
  const wordy = game.situation.kind === "their_turn" && labels.join("").length > ROOM_BESIDE_TOOLS;
  return h(
    "div.buttons",
    { class: { wordy } },
    actionTool("sort", "Sort"),
    actionTool("group", "Group"),
    h("div.moves", {}, suggestions(game)),
    actionTool("hint", "Hint"),
    game.deal_result && resultsToggle(),
  );
}

/**
 * What the picked cards can do. Where there is room, what the prompt asks for stays beside it.
 * @param {InGame} game
 * @param {Sketch[]} forCards
 */
function withCardsPicked({ situation }, forCards) {
  const [best] = situation.suggested;
  const room = BUTTONS_IN_A_ROW - forCards.length;
  const asked = room > 1 && best !== "discard" && !WITH_CARDS.has(best) && buttonFor(best, true);
  return h(
    "div.buttons",
    {},
    room > 0 && tool("down", "Put back", () => pick([])),
    h("div.moves", {}, asked, forCards),
  );
}

/** @param {InGame} game */
function cardButtons({ situation }) {
  const { picked } = state;
  const canUse = legal("discard").length || [...WITH_CARDS.keys()].some((id) => legal(id).length);
  if (!picked.length || !canUse) return [];
  const found = [...WITH_CARDS]
    // With several cards picked, the server's reason why they make no meld is worth a tap.
    .filter(([id]) => legal(id).length || (id === "meld" && picked.length > 1))
    .map(([id, label]) => button(label, () => choose(id), situation.suggested[0] === id));
  if (picked.length === 1) {
    const label = `Discard ${printed(picked[0])}`;
    found.push(button(label, () => choose("discard"), situation.suggested[0] === "discard"));
  }
  return found;
}

/** @param {InGame} game */
function suggestions({ situation }) {
  /** @param {ActionId} id */
  const needsPick = (id) => WITH_CARDS.has(id) || (id === "discard" && legal(id).length > 1);
  const ids = situation.suggested.filter((id) => id !== "hint" && !needsPick(id));
  const found = ids.flatMap(
    (id) => buttonFor(id, situation.yours && id === situation.suggested[0]) ?? [],
  );
  if (found.length || !situation.suggested.some(needsPick)) return found;
  return [h("p.help", {}, "Tap a card to pick it, then tap where it goes.")];
}

/** A replay's buttons keep their places, for a finger that taps on. @param {InGame} game */
function steps({ actions, situation, deal_result }) {
  /** @param {ActionId} id @param {IconName} name @param {string} unit */
  const step = (id, name, unit) => {
    const action = actions.find((each) => each.id === id);
    if (!action) return null;
    const props = {
      key: id,
      type: "button",
      "aria-label": action.label,
      "data-repeats": true,
      "aria-disabled": Boolean(action.why_not) && "true",
      on: { click: () => choose(id) },
    };
    return h("button.tool", props, icon(name), unit);
  };
  const back = [step("previous_turn", "backward", "turn"), step("previous_move", "back", "move")];
  const on = [step("next_move", "next", "move"), step("next_turn", "onward", "turn")];
  const others = situation.suggested.filter(
    (id) => ![...back, ...on].some((each) => each?.props.key === id),
  );
  const first = others
    .filter((id) => id !== "report")
    .map((id) => buttonFor(id, id !== "close"))
    .find(Boolean);
  return [
    back,
    h("div.moves", {}, first, deal_result ? resultsToggle() : actionTool("report", "Report")),
    on,
  ];
}

/** @param {IconName} name @param {string} label @param {() => unknown} click */
function tool(name, label, click) {
  return h("button.tool", { key: name, type: "button", on: { click } }, icon(name), label);
}

/** @param {IconName & ActionId} id @param {string} label */
function actionTool(id, label) {
  return legal(id).length > 0 && tool(id, label, () => choose(id));
}

function resultsToggle() {
  const flip = () => update({ looksAtTable: !state.looksAtTable });
  return tool("cards", state.looksAtTable ? "Results" : "Table", flip);
}
