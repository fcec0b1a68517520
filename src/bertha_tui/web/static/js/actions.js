// Doing what the server offers. One thing is under way at a time, and each carries the `basis` on
// which it was offered, so the server refuses a repeat, or a tap on a table that has since changed.

import { cardOf, identities } from "./cards/names.js";
import { logIn, moment, openDialogs, pick, putBack, send, showOutcome } from "./session.js";
import { game, keepDraft, PHRASE, state, toast, update } from "./state.js";

/** @import { Panel } from "./state.js" */
/** @import { ActionId, Card, OfferedAction, Dialog, Reply } from "./types.js" */

const SLOW_MS = 1500;

/** Do exactly this action. @param {OfferedAction} action */
export function perform(action) {
  return act(action, { label: action.label, picked: state.guidance?.picked });
}

/**
 * Do the action with this id that fits the picked cards. The server asks which, or says why not.
 * @param {ActionId} id
 * @param {{ action?: ActionId[], meld?: number, picked?: string[] }} [where]
 */
export async function choose(id, where = {}) {
  const action = state.guidance?.actions.find((each) => each.id === id);
  if (action) await act(action, { picked: state.picked.map(cardOf), ...where });
}

/** @param {OfferedAction} action @param {object} fields */
async function act(action, fields) {
  // What was said of the last action is out of date, and would cover what comes of this one.
  update({ panel: null, toasts: state.toasts.filter(({ kind }) => kind === "chat") });
  const request = { do: "act", action: action.id, basis: action.basis };
  const [shown, picked] = [game(), state.picked];
  if (action.id === "sort" && shown) {
    const next = shown.sorts.find((order) => String(order) !== String(shown.hand));
    return arrange([...(next ?? shown.hand)], request);
  }
  const reply = await sendUnlessBusy({ ...request, ...fields });
  if (!reply.ok) {
    if (reply.message) toast(reply.message, "alarm");
  } else if (action.id === "hint" && reply.message) {
    update({ hint: { text: reply.message, card: reply.card, moment: moment() } });
    const advised = identities(game()?.hand ?? []).find((each) => cardOf(each) === reply.card);
    if (advised) await pick([advised]);
  } else {
    showOutcome(reply);
    if (action.section === "turn" && !reply.dialog) putBack(picked);
  }
}

/** @param {Dialog} dialog @param {{ choice?: number, text?: string }} [fields] */
export async function answer(dialog, fields = {}) {
  const { picked } = state;
  const reply = await sendUnlessBusy({ do: "answer", dialog: dialog.number, ...fields });
  if (reply.ok) {
    if (dialog.kind === "ask") keepDraft(dialog.question, "");
    if (dialog.kind === "ask" && dialog.purpose === "phrase") keepDraft(PHRASE, fields.text ?? "");
    showOutcome(reply);
    if (!reply.dialog) putBack(picked);
  } else if (reply.message && state.guidance && !openDialogs().includes(dialog)) {
    update({ dialogs: openDialogs() });
    toast(reply.message, "alarm");
  } else if (reply.message) {
    update({ refusal: reply.message });
  }
}

/**
 * Show the hand in this order at once, and until the server has answered the request for it.
 * @param {readonly Card[]} order
 * @param {Parameters<typeof send>[0]} request
 */
export async function arrange(order, request = { do: "arrange", cards: order }) {
  update({ order });
  const reply = await send(request);
  if (state.order === order) update({ order: null });
  if (!reply.ok)
    toast(reply.message ?? "The line dropped, so that order may not be kept.", "alarm");
}

/** Close what is on top: a dialog, or one of the page's own panels. */
export function dismiss() {
  if (!state.dialogs.length) update({ panel: null });
  else update({ dialogs: state.dialogs.slice(0, -1), refusal: "" });
  if (!state.guidance) logIn();
  else if (!state.dialogs.length) send({ do: "close" });
}

export function closeAll() {
  if (state.dialogs.length) send({ do: "close" });
  update({ dialogs: [], panel: null, refusal: "" });
}

/** @param {Panel} panel */
export function openPanel(panel) {
  update({ panel });
  if (panel === "chat") update({ hasUnread: false, toasts: [] });
}

/** Whether it was said. @param {string} text */
export async function say(text) {
  const reply = await send({ do: "chat", text });
  if (reply.message) toast(reply.message, "alarm");
  return reply.ok;
}

/**
 * Send a request, unless one is under way already.
 * @param {Parameters<typeof send>[0]} request
 * @returns {Promise<Reply>}
 */
async function sendUnlessBusy(request) {
  if (state.busy) return { ok: false };
  update({ busy: true });
  const slow = setTimeout(() => update({ isSlow: true }), SLOW_MS);
  const reply = await send(request);
  clearTimeout(slow);
  update({ busy: false, isSlow: false });
  if (reply.error === "lost") toast("The line dropped. If that was not done, tap again.", "alarm");
  return reply;
}
