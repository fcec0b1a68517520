// The second half of a double tap would land on whatever the first half put there: on "Yes", say,
// or on the discard pile just drawn from. So soon after a tap, another in the same place counts
// only on a different control that was there, just as it is, before the first.

const TOO_SOON_MS = 700;
const SAME_PLACE_PX = 48;
const CONTROLS = "button, summary";
/** Pressing these again is as good as meant: a card, a form's value, a step through a replay. */
const REPEATABLE = "[aria-pressed]:not([data-once]), [data-repeats]";

/** @type {{ tap: MouseEvent, control: Element | null, before: Map<Element, Look> } | null} */
let latest = null;

/** @typedef {{ words: string | null, box: DOMRect }} Look */

/** When each control appeared that came unasked, and may have come under a finger. @type {WeakMap<Element, number>} */
const appeared = new WeakMap();

export function ignoreDoubleTaps() {
  addEventListener(
    "click",
    (tap) => {
      // A key, or a screen reader, makes a click with no count.
      if (!tap.detail) return;
      const control = tap.target instanceof Element ? tap.target.closest(CONTROLS) : null;
      const age = performance.now() - ((control && appeared.get(control)) ?? -Infinity);
      if (age < TOO_SOON_MS || isSecondTap(tap, control)) {
        tap.preventDefault();
        tap.stopPropagation();
      } else {
        latest = { tap, control, before: controlsInReach() };
      }
    },
    { capture: true },
  );
  // A key that is held down is a double tap too.
  addEventListener("keydown", (key) => {
    if (key.repeat && key.key === "Enter" && !(key.target instanceof HTMLTextAreaElement)) {
      key.preventDefault();
    }
  });
}

/** Call this after drawing. */
export function noteUnaskedControls() {
  for (const control of document.querySelectorAll(".unasked button")) {
    if (!appeared.has(control)) appeared.set(control, performance.now());
  }
}

function controlsInReach() {
  const controls = (document.querySelector("dialog[open]") ?? document).querySelectorAll(CONTROLS);
  return new Map(
    [...controls].map((each) => [
      each,
      { words: each.textContent, box: each.getBoundingClientRect() },
    ]),
  );
}

/** @param {MouseEvent} tap @param {Element | null} control */
function isSecondTap(tap, control) {
  if (!latest || tap.timeStamp - latest.tap.timeStamp >= TOO_SOON_MS) return false;
  const [x, y] = [tap.clientX, tap.clientY];
  if (Math.hypot(x - latest.tap.clientX, y - latest.tap.clientY) > SAME_PLACE_PX) return false;
  const was = control && latest.before.get(control);
  if (!control || !was || was.words !== control.textContent) return true;
  if (control === latest.control) return !control.matches(REPEATABLE);
  const { left, top } = control.getBoundingClientRect();
  return Math.hypot(left - was.box.left, top - was.box.top) > SAME_PLACE_PX / 2;
}
