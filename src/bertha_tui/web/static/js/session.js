// Getting in, getting back in, and taking in what the server says unasked.

import { BUILD, codeInAddress, ROOT, showInAddress, tableInAddress } from "./address.js";
import { ring } from "./alerts.js";
import { cardOf, identities } from "./cards/names.js";
import { Connection, LOST } from "./connection.js";
import { keepDraft, PHRASE, state, toast, update } from "./state.js";

/** @import { Dialog, Guidance, InGame, Reply, ServerEvent } from "./types.js" */

/** Messages that are not about a table, and still stay until they are closed. */
const LASTING = ["announcement", "link_seen", "link_replaced", "device_added", "notice_failed"];

let token = codeInAddress();
/** Where to come back to. A first visit that names no table goes on with the latest game. */
let table = tableInAddress();
let resume = !state.whose || token !== null;
/** The table that was last on show, even from the lobby. @type {string | null} */
let lastTable = null;
/** @type {Promise<Reply> | undefined} */
let latestPick;

const socketUrl = new URL(`ws?build=${BUILD}`, ROOT).href.replace(/^http/, "ws");
const connection = new Connection(socketUrl, {
  opened: logIn,
  lost: () => update({ link: "reconnecting" }),
  event: receive,
});

/** @type {Connection["send"]} */
export function send(request) {
  // A new connection numbers its dialogs afresh, so an answer to an old one could go astray.
  const isStale = request.do === "answer" && state.link !== "online";
  return isStale ? Promise.resolve(LOST) : connection.send(request);
}

export function connect() {
  update({ halt: null, guidance: null, dialogs: [], link: "connecting" });
  connection.open();
}

export async function logIn() {
  const before = state.guidance;
  const [phrase, picked] = [state.drafts[PHRASE] || null, state.picked.map(cardOf)];
  const reply = await send({ do: "login", table, token, resume, phrase, picked });
  if (reply.ok) {
    // With no fresh guidance the server no longer knows this browser, and is asking who it is.
    if (state.guidance === before) update({ guidance: null, panel: null });
    update({ link: "online", dialogs: [] });
    showOutcome(reply);
  } else if (reply.error !== "lost" && reply.error !== "stopping") {
    halt(reply.message ?? "", "Try again");
  }
}

/** @param {string} message @param {string} button */
function halt(message, button) {
  connection.close();
  update({ halt: { message, button }, dialogs: [], panel: null, picked: [] });
}

/** Show the dialog or the message that came of an action. @param {Reply} reply */
export function showOutcome({ dialog, message }) {
  if (!dialog) {
    update({ dialogs: [], refusal: "", isUnfolded: false });
    if (message) toast(message);
    return;
  }
  // A page that is shown afresh takes the place of its old self, and of those that it led to.
  const old = state.dialogs.findIndex(
    (each) => "title" in each && "title" in dialog && each.title === dialog.title,
  );
  const beneath = openDialogs().slice(0, old < 0 ? undefined : old);
  update({ dialogs: [...beneath, dialog], refusal: "" });
  for (const { key } of dialog.kind === "form" ? dialog.fields : []) {
    const text = state.drafts[draftName(dialog, key)];
    if (text !== undefined) setField(dialog, key, { text });
  }
}

/** @param {Dialog} form @param {string} key */
export function draftName(form, key) {
  return `${"title" in form && form.title}: ${key}`;
}

/**
 * What is typed is kept until the server has it, and is sent again when the form comes back.
 * @param {Dialog} form
 * @param {string} key
 * @param {{ value?: number, text?: string }} change
 */
export async function setField(form, key, change) {
  const name = draftName(form, key);
  if (change.text !== undefined) keepDraft(name, change.text);
  const reply = await send({ do: "answer", dialog: form.number, key, ...change });
  if (reply === LOST) return;
  // A new deal for a pad is kept even if its form is closed, as it is for a look at the score.
  const isNewDeal = "fields" in form && form.fields.every(({ typed }) => typed === "hand");
  if (state.drafts[name] === change.text && !isNewDeal) delete state.drafts[name];
  const dialogs = state.dialogs.map((each) =>
    each.number === reply.dialog?.number ? reply.dialog : each,
  );
  update({ dialogs, refusal: reply.message ?? "" });
}

/** The open dialogs that the server would still take an answer to. */
export function openDialogs() {
  return state.dialogs.filter((each) => state.guidance?.dialogs.includes(each.number));
}

/** @param {ServerEvent} event */
function receive(event) {
  if (event.event === "guidance") {
    takeGuidance(event);
  } else if (event.event === "ring") {
    ring();
  } else if (event.event === "chat") {
    const isNews = event.from !== state.guidance?.name && state.panel !== "chat";
    update({ hasUnread: state.hasUnread || isNews });
    if (isNews) toast(`${event.from}: ${event.text}`, "chat");
  } else if (event.code === "upgraded") {
    connection.close();
    location.reload();
  } else if (event.code === "replaced") {
    // The guidance just before this notice showed the lobby, but the seat is the one to go back to.
    table = lastTable;
    halt(event.message, "Play here");
  } else if (event.code === "switched") {
    [table, resume] = [null, true];
    update({ drafts: {}, notices: [], hint: null, picked: [], whose: "" });
    showInAddress(null);
    // The tab in which the switch was asked for goes straight on to ask who is playing.
    if (state.busy) connect();
    else halt(event.message, "Come back");
  } else if (event.event === "farewell") {
    // A server that is stopping is expected back, so the page goes on trying.
    if (event.code !== "stopping") halt(event.message, "Come back");
  } else if (event.table || LASTING.includes(event.code)) {
    update({ notices: [...state.notices, event.message] });
  } else {
    toast(event.message);
  }
}

/** Take in new guidance, and forget whatever of the page's own it outdates. @param {Guidance} guidance */
function takeGuidance(guidance) {
  const [before, now] = [state.guidance, guidance.view];
  update({ guidance });
  if (!state.busy && state.link === "online") update({ dialogs: openDialogs() });
  [token, resume] = [null, false];
  delete state.drafts[PHRASE];

  if (!guidance.local) {
    table = now?.table ?? null;
    lastTable = table ?? lastTable;
    showInAddress(table);
  }
  const game = `${guidance.name}/${now?.game}/`;
  const whose = `${game}${now?.deal}`;
  if (!state.whose.startsWith(game)) update({ hasUnread: false, panel: null });
  if (now?.unread_chat && state.panel !== "chat" && !isSameVisit(before, guidance)) {
    update({ hasUnread: true });
  }
  if (state.whose !== whose) update({ whose, looksAtTable: false, hint: null });
  if (state.hint && state.hint.moment !== moment()) update({ hint: null });
  const held = identities("hand" in guidance ? /** @type {InGame} */ (guidance).hand : []);
  const isNewDeal = before && before.view?.deal !== now?.deal;
  putBack(state.picked.filter((identity) => isNewDeal || !held.includes(identity)));
}

/** @param {Guidance | null} before @param {Guidance} now */
function isSameVisit(before, now) {
  return state.link === "online" && before?.view?.game === now.view?.game;
}

/** What a hint is good for: this move of a game, or this task of the lesson. */
export function moment() {
  const { guidance } = state;
  return guidance?.local ? guidance.situation.sentence : String(guidance?.view?.log.length);
}

/**
 * Pick exactly these cards. It shows at once; what can be done with them follows.
 * @param {string[]} picked  Their identities.
 */
export async function pick(picked) {
  if (String(picked) === String(state.picked)) return;
  update({ picked, isPicking: true });
  const asked = send({ do: "guide", picked: picked.map(cardOf) });
  latestPick = asked;
  await asked;
  if (latestPick === asked) update({ isPicking: false });
}

/** Let go of these cards, but not of any that have been picked since. @param {string[]} cards */
export function putBack(cards) {
  pick(state.picked.filter((identity) => !cards.includes(identity)));
}

connect();
