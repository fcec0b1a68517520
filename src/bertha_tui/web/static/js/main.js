// The page: it draws what the server's guidance says, and sends back what is tapped.

import { dismiss } from "./actions.js";
import { catchBack, showInAddress } from "./address.js";
import { allowSound, announce, setTitle } from "./alerts.js";
import { drawDialog, watchDialog } from "./dialogs/modal.js";
import { byId, h, patch } from "./dom.js";
import { iconButton } from "./icons.js";
import { lobby } from "./screens/lobby.js";
import { pad } from "./screens/pad.js";
import { waitingRoom } from "./screens/waiting.js";
import { welcome } from "./screens/welcome.js";
import { sentence } from "./sentence.js";
import { drawWith, game, state, toast, update } from "./state.js";
import { followReplay, markWhatIsAbove, watchScrolling } from "./table/above.js";
import { listenForKeys } from "./table/keys.js";
import { withMotion } from "./table/motion.js";
import { table } from "./table/table.js";
import { ignoreDoubleTaps, noteUnaskedControls } from "./taps.js";

/** @import { AtPad, AtTable } from "./types.js" */

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

function screen() {
  const [{ guidance, halt }, playing] = [state, game()];
  if (!guidance || halt) return welcome();
  if (playing) return table(playing);
  if (guidance.view?.pad) return pad(/** @type {AtPad} */ (guidance));
  return guidance.view ? waitingRoom(/** @type {AtTable} */ (guidance)) : lobby(guidance);
}

function messages() {
  const lost = state.guidance
    ? "Reconnecting… Nothing is lost."
    : "The server cannot be reached. Trying again…";
  return [
    state.link === "reconnecting" && !state.halt && h("p.toast.lasting", { key: "lost" }, lost),
    state.isSlow && h("p.toast.lasting", { key: "slow" }, "Waiting for the server…"),
    state.guidance && state.notices.length > 0 && notice(state.notices[0]),
    ...state.toasts.map(({ key, kind, text }) =>
      h("p.toast", { key, class: kind }, sentence(text)),
    ),
  ];
}

/** @param {string} text */
function notice(text) {
  const close = () => update({ notices: state.notices.slice(1) });
  return h(
    "div.toast.notice",
    { key: text },
    h("p", {}, sentence(text)),
    iconButton("close", "Close this notice", close),
  );
}

function draw() {
  const { guidance } = state;
  const isStill = reducedMotion.matches || guidance?.prefs.motion === false;
  const root = document.documentElement;
  root.dataset.theme = guidance?.prefs.theme ?? "dark";
  root.classList.toggle("four-colour", guidance?.prefs.four_colour === true);
  root.classList.toggle("still", isStill);
  root.classList.toggle("offline", state.link === "reconnecting");

  const app = byId("app");
  const hadFocus = document.activeElement !== document.body;
  app.setAttribute("aria-busy", String(state.busy || state.isPicking || state.order !== null));
  withMotion(isStill ? null : game(), () => patch(app, screen()));
  patch(byId("messages"), messages());
  drawDialog();
  followReplay(guidance?.situation);
  markWhatIsAbove();
  noteUnaskedControls();
  // When the button that had the focus has gone, the keyboard goes on from the prompt.
  if (hadFocus && !document.activeElement?.matches("#app *, dialog[open] *")) {
    document.getElementById("prompt")?.focus({ preventScroll: true });
  }

  announceState();
}

/** Set the tab's title, and what a screen reader says. */
function announceState() {
  const { guidance } = state;
  setTitle(!state.halt && guidance?.is_awaited === true);
  announce([
    ...(game()?.log.slice(-2) ?? []),
    ...(guidance?.notes.map((note) => note.text) ?? []),
    guidance?.situation.sentence ?? "",
  ]);
}

function wentBack() {
  if (state.panel || state.dialogs.length) dismiss();
  else if (state.guidance?.view) toast("You are still at the table. Back again leaves the page.");
  if (!state.guidance?.local) showInAddress(state.guidance?.view?.table ?? null);
}

drawWith(draw);
ignoreDoubleTaps();
allowSound();
watchDialog();
watchScrolling();
listenForKeys();
catchBack(() => Boolean(state.guidance?.view || state.panel || state.busy), wentBack);
draw();
