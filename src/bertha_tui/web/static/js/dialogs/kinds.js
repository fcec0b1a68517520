// The five kinds of dialog. The server says what each is about.

import { answer, dismiss } from "../actions.js";
import { button, entry } from "../buttons.js";
import { h } from "../dom.js";
import { sentence } from "../sentence.js";
import { draftName, setField } from "../session.js";
import { keepDraft, state, update } from "../state.js";
import { handField } from "./hand.js";
import { part } from "./parts.js";

/** @import { ShownChoice, Dialog, ShownField, ShownForm } from "../types.js" */
/** @import { Child } from "../dom.js" */
/** @typedef {{ title: Child, body: Child, footer?: Child, style?: string }} Content */

/** How a phone's keyboard should behave for each purpose of a typed line. @type {Record<string, object>} */
const KEYBOARDS = {
  name: { autocapitalize: "words", autocorrect: "off", spellcheck: "false" },
  phrase: { autocapitalize: "none", autocorrect: "off", spellcheck: "false" },
  code: { autocapitalize: "characters", autocorrect: "off", spellcheck: "false" },
  number: { inputmode: "numeric" },
  lines: { rows: 8, autocapitalize: "none", spellcheck: "false" },
  mail: { inputmode: "email", autocomplete: "email", autocapitalize: "none", spellcheck: "false" },
};

/** @param {Dialog} dialog @returns {Content} */
export function dialogContent(dialog) {
  const error = state.refusal || (dialog.kind === "ask" && dialog.error);
  const refusal = error && h("p.refusal", { key: "refusal", role: "alert" }, sentence(error));
  switch (dialog.kind) {
    case "confirm": {
      const buttons = h(
        "div.buttons",
        {},
        button("No", dismiss),
        button("Yes", () => answer(dialog), true),
      );
      return {
        title: sentence(dialog.question),
        body: null,
        footer: [refusal, buttons],
        style: "small",
      };
    }
    case "choose": {
      const style = dialog.at_table ? "small at-table" : "small";
      return {
        title: sentence(dialog.question),
        body: choices(dialog, dialog.choices),
        footer: refusal,
        style,
      };
    }
    case "ask":
      return { title: dialog.title, body: ask(dialog, refusal), style: "typing" };
    case "show":
      return {
        title: dialog.title,
        body: [...dialog.parts.map(part), choices(dialog, dialog.choices)],
        footer: refusal,
      };
    case "form": {
      const fields = dialog.fields.map((each) => field(dialog, each));
      if (dialog.folded && !state.isUnfolded) {
        const unfold = button("More settings", () => update({ isUnfolded: true }));
        fields.splice(-dialog.folded, dialog.folded, unfold);
      }
      const submit =
        dialog.submit &&
        h(
          "div.buttons",
          {},
          button(dialog.submit, () => answer(dialog), true),
        );
      return {
        title: dialog.title,
        body: [...fields, choices(dialog, dialog.choices)],
        footer: (refusal || submit) && [refusal, submit],
      };
    }
  }
}

/** @param {Dialog} dialog @param {ShownChoice[]} offered */
function choices(dialog, offered) {
  const rows = offered.map((item, choice) => entry(item, () => answer(dialog, { choice })));
  return rows.length > 0 && h("ul.choices", {}, rows);
}

/** @param {Dialog & { kind: "ask" }} dialog @param {import("../dom.js").Leaf} refusal */
function ask(dialog, refusal) {
  /** @param {SubmitEvent} event */
  const submit = (event) => {
    event.preventDefault();
    const form = new FormData(/** @type {HTMLFormElement} */ (event.target));
    answer(dialog, { text: String(form.get("answer")) });
  };
  const input = h("input", {
    id: "answer",
    name: "answer",
    value: state.drafts[dialog.question] || dialog.offered,
    on: { input: (/** @type {any} */ { target }) => keepDraft(dialog.question, target.value) },
    autocomplete: "off",
    enterkeyhint: "go",
    "aria-describedby": "about",
    ...KEYBOARDS[dialog.purpose],
  });
  return h(
    "form.ask",
    { on: { submit } },
    h("label", { for: "answer" }, dialog.question),
    h("div.line", {}, input, h("button.button.primary", { type: "submit" }, "Go")),
    refusal,
    h("p.dim", { key: "about", id: "about" }, dialog.about),
    dialog.other && button(dialog.other, () => answer(dialog, { choice: 0 })),
  );
}

/** @param {ShownForm} form @param {ShownField} shown */
function field(form, shown) {
  if (shown.typed === "hand") return handField(form, shown);
  if (shown.typed) return typedField(form, shown);
  const { key, label, word, about, values } = shown;
  const buttons = values.map((value, index) => {
    const props = {
      type: "button",
      "aria-pressed": String(value.chosen),
      on: { click: () => setField(form, key, { value: index }) },
    };
    return h("button", props, value.word);
  });
  const isOther = !values.some((value) => value.chosen);
  return h(
    "div.field",
    { key, role: "group", "aria-label": label },
    h("b", {}, isOther ? `${label}: ${word}` : label),
    h("div.values", {}, buttons),
    h("small", {}, about),
  );
}

/** @param {Dialog} form @param {ShownField} shown */
function typedField(form, { key, label, word, about, typed }) {
  const box = h(typed === "lines" ? "textarea" : "input", {
    id: `field-${key}`,
    value: state.drafts[draftName(form, key)] ?? word,
    autocomplete: "off",
    on: {
      input: ({ target }) => setField(form, key, { text: target.value }),
      focus: ({ target }) => typed !== "lines" && target.select(),
    },
    ...KEYBOARDS[typed],
  });
  const clear = typed === "lines" && button("Clear", () => setField(form, key, { text: "" }));
  return h(
    `div.field.typed-${typed}`,
    { key },
    h("label", { for: `field-${key}` }, h("b", {}, label)),
    clear,
    box,
    about && h("small", {}, about),
  );
}
