// The one modal window, which holds the server's dialog or else one of the page's own panels.

import { closeAll, dismiss } from "../actions.js";
import { vote } from "../buttons.js";
import { byId, h, patch } from "../dom.js";
import { iconButton } from "../icons.js";
import { state } from "../state.js";
import { dialogContent } from "./kinds.js";
import { panelContent } from "./panels.js";

/** @import { Content } from "./kinds.js" */

const modal = /** @type {HTMLDialogElement} */ (byId("dialog"));

/** @type {string | number | null} */
let shown = null;

export function watchDialog() {
  // Escape, or a phone's Back button.
  modal.addEventListener("close", () => {
    if (shown !== null && !modal.open) dismiss();
  });
  let beganOutside = false;
  modal.addEventListener("pointerdown", ({ target }) => {
    beganOutside = target === modal;
  });
  modal.addEventListener("click", ({ target }) => {
    if (beganOutside && target === modal) closeAll();
  });
}

export function drawDialog() {
  // Until the player is in, the welcome screen asks the questions.
  const dialog = state.guidance ? state.dialogs.at(-1) : undefined;
  const content = dialog ? dialogContent(dialog) : panelContent(state.panel);
  const was = shown;
  shown = content ? (dialog?.number ?? state.panel) : null;

  modal.className = content?.style ?? "";
  patch(byId("sheet"), content && sheet(content));
  if (content && !modal.open) modal.showModal();
  if (!content && modal.open) modal.close();
  if (shown === was) return;

  // Nothing outside a modal window can be seen above it, or heard.
  (content ? modal : document.body).append(byId("messages"));
  const field = dialog?.kind === "ask" ? modal.querySelector("input") : null;
  if (content) (field ?? byId("dialog-title")).focus();
}

/** @param {Content} content */
function sheet({ title, body, footer }) {
  const back = state.dialogs.length > 1 && iconButton("back", "Back", dismiss);
  const close = iconButton("close", "Close", closeAll);
  return h(
    "div.sheet",
    { key: shown ?? "" },
    h("div.top", {}, back, h("h2", { id: "dialog-title", tabindex: -1 }, title), close),
    state.guidance?.situation.kind === "vote" && h("div.foot", { key: "vote" }, vote()),
    body &&
      h("div.scroll.body", { tabindex: 0, role: "group", "aria-labelledby": "dialog-title" }, body),
    footer && h("div.foot", {}, footer),
  );
}
