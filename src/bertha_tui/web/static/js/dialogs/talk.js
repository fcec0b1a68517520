// What has been done, and what has been said.

import { say } from "../actions.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { colourOf } from "../players.js";
import { sentence } from "../sentence.js";
import { keepDraft, state } from "../state.js";

/** @import { Child } from "../dom.js" */
/** @import { AtTable, InGame } from "../types.js" */

/** A list that stays scrolled to its newest line. @param {string} label @param {Child} lines */
function feed(label, lines) {
  return h(
    "div.feed.scroll",
    { tabindex: 0, role: "group", "aria-label": label },
    h("ol", {}, lines),
  );
}

/** @param {InGame} game */
export function log(game) {
  return feed(
    "The latest turns",
    game.log.map((line) => h("li", {}, sentence(line))),
  );
}

export function chat() {
  const {
    view,
    phrases,
    empty_chat,
    chat_length,
    chat: said,
  } = /** @type {AtTable} */ (state.guidance);
  const lines = said.map(({ from, text }) => {
    const seat = view.seats.findIndex(({ name }) => name === from);
    const name = h("bdi", { vars: seat < 0 ? {} : colourOf(view, seat) }, from);
    return h("li", {}, name, " ", h("span", { dir: "auto" }, text));
  });
  const empty = h("li.dim", {}, empty_chat);
  const quick = phrases.map((text) =>
    h("button.button", { type: "button", on: { click: () => say(text) } }, text),
  );
  const input = {
    name: "line",
    "aria-label": "Say something",
    placeholder: "Say something",
    maxlength: chat_length,
    value: state.drafts.chat,
    on: { input: (/** @type {any} */ { target }) => keepDraft("chat", target.value) },
    autocomplete: "off",
    enterkeyhint: "send",
  };
  return [
    feed("What has been said", lines.length ? lines : empty),
    h("div.phrases", {}, quick),
    h(
      "form.line",
      { on: { submit } },
      h("input", input),
      h("button.button", { type: "submit", "aria-label": "Send" }, icon("send")),
    ),
  ];
}

/** A line that could not be sent goes back in the box. @param {SubmitEvent} event */
async function submit(event) {
  event.preventDefault();
  const input = /** @type {HTMLInputElement} */ (
    /** @type {HTMLFormElement} */ (event.target).elements[0]
  );
  const text = input.value;
  input.value = "";
  input.focus();
  if (text.trim() && !(await say(text))) input.value ||= text;
  keepDraft("chat", input.value);
}
