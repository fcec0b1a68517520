// How a player is shown, wherever they appear.

import { h } from "./dom.js";
import { icon } from "./icons.js";

/** @import { Ladder, FlatView } from "./types.js" */

/** The seat at the foot of the table: your own, if you have one. @param {FlatView} view */
export function nearSeat(view) {
  return view.you ?? view.near_seat ?? 0;
}

/** How many places to your left a seat is. @param {FlatView} view @param {number} seat */
export function placeOf(view, seat) {
  return (seat - nearSeat(view) + view.seats.length) % view.seats.length;
}

/** The CSS variable that gives a seat its colour. @param {FlatView} view @param {number} seat */
export function colourOf(view, seat) {
  return { colour: `var(--seat-${placeOf(view, seat)})` };
}

/** @param {FlatView} view @param {number} seat */
export function nameOf(view, seat) {
  return seat === view.you ? "You" : (view.seats[seat].name ?? "");
}

/** @param {{ name: string | null, bot?: boolean }} player */
export function avatar({ name, bot }) {
  const initial = [...(name ?? "")][0]?.toUpperCase();
  return h("span.avatar", { "aria-hidden": "true" }, bot ? icon("bot") : initial);
}

/** @param {Ladder} ladder */
export function ladder({ made, rungs }) {
  if (rungs === 1) return null;
  const steps = Array.from({ length: rungs }, (_, rung) =>
    h("i", { class: { made: rung < made, current: rung === made } }),
  );
  return h("span.ladder", { role: "img", "aria-label": `${made} of ${rungs} made` }, steps);
}
