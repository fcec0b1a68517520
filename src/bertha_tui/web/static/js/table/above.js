// A crowded board scrolls, and a phone shows no scroll bar. So a tab says what is out of sight.

import { all } from "../dom.js";

/** @typedef {import("../types.js").Guidance["situation"]} Situation */

/** Half a row of small text may be hidden before it matters. */
const SLACK_PX = 14;

export function watchScrolling() {
  addEventListener("scroll", markWhatIsAbove, { capture: true, passive: true });
  addEventListener("resize", markWhatIsAbove);
}

let lastSentence = "";

/** At each step of a replay, bring into sight the seat whose move it is. @param {Situation} [situation] */
export function followReplay(situation) {
  const sentence = situation?.kind === "replay" ? situation.sentence : "";
  if (sentence && sentence !== lastSentence) {
    all(".seat.awaited")[0]?.scrollIntoView({ block: "nearest" });
  }
  lastSentence = sentence;
}

/** The style sheet draws the tab from this mark. */
export function markWhatIsAbove() {
  const [felt] = all(".felt");
  const top = felt?.getBoundingClientRect().top ?? 0;
  /** @param {string} selector */
  const isAbove = (selector) =>
    all(selector).some((each) => each.getBoundingClientRect().top < top - SLACK_PX);
  const { dataset } = document.documentElement;
  if (isAbove(".meld.fits")) dataset.above = "fit";
  else if (isAbove(".seat")) dataset.above = "more";
  else delete dataset.above;
}
