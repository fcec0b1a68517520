import { h } from "./dom.js";

/** Pen strokes on a square of 24. */
const ICONS = {
  menu: "M4 6h16M4 12h16M4 18h16",
  chat: "M6 4h12a3 3 0 0 1 3 3v7a3 3 0 0 1-3 3h-7l-5 4v-4a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3z",
  close: "M6 6l12 12M18 6 6 18",
  hint: "M9.5 21h5M9 17.5c0-3-3.5-4-3.5-8.5a6.5 6.5 0 0 1 13 0c0 4.5-3.5 5.5-3.5 8.5z",
  scores: "M7 4h10v6a5 5 0 0 1-10 0zM7 6H4c0 4 1 5 3.5 5.5M17 6h3c0 4-1 5-3.5 5.5M12 15v5M8 20h8",
  onward: "M6 6l6 6-6 6M13 6l6 6-6 6",
  backward: "M18 6l-6 6 6 6M11 6l-6 6 6 6",
  sort: "M8 4v16M4 16l4 4 4-4M16 20V4M12 8l4-4 4 4",
  group: "M3 7h6v11H3zM9 7h3v11H9zM16 7h5v11h-5z",
  cards: "M9 3h11v15H9zM9 6H4v15h11v-3",
  report: "M4 20V11M10 20V4M16 20v-7M21 20H3",
  back: "M15 5l-7 7 7 7",
  down: "M12 3v12M7 10l5 5 5-5M5 20h14",
  send: "M4 12h15M13 6l6 6-6 6",
  next: "M9 5l7 7-7 7",

  bot: "M6 8h12a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2v-8a2 2 0 0 1 2-2zM12 8V4M9 13v2M15 13v2",
};

/** @typedef {keyof typeof ICONS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const props = { viewBox: "0 0 24 24", "aria-hidden": "true" };
  return h("svg.icon", props, h("path", { d: ICONS[name] }));
}

/**
 * @param {IconName} name
 * @param {string} label
 * @param {() => unknown} click
 * @param {boolean} [unread]  Whether it wears a dot.
 */
export function iconButton(name, label, click, unread = false) {
  const props = {
    key: name,
    class: { unread },
    type: "button",
    "aria-label": label,
    title: label,
    on: { click },
  };
  return h(`button.round.${name}-button`, props, icon(name));
}
