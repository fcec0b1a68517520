// The second half of a double tap would land on whatever the first half put there: on "Throw it",
// say, or on the discard pile just drawn from. So a tap that follows a deed in the same place, too
// soon to be a decision, does nothing.

const TOO_SOON_MS = 450;
const SAME_PLACE_PX = 32;

/** @type {MouseEvent | null} */
let latest = null;
/** @type {MouseEvent | null} */
let deed = null;

export function ignoreDoubleTaps() {
  addEventListener(
    "click",
    (tap) => {
      // A key, or a screen reader, makes a click with no count.
      latest = tap.detail ? tap : null;
      if (latest && deed && isEcho(latest, deed)) {
        tap.preventDefault();
        tap.stopPropagation();
      } else if (latest) {
        // With a tap elsewhere in between, the next one is no double tap, however quick.
        deed = null;
      }
    },
    { capture: true },
  );
  // A key that is held down is a double tap too.
  addEventListener("keydown", (key) => {
    if (key.repeat && key.key === "Enter") key.preventDefault();
  });
}

/** The tap being handled has done something that a second one must not carry further. */
export function tapWasADeed() {
  deed = latest;
}

/** @param {MouseEvent} tap @param {MouseEvent} earlier */
function isEcho(tap, earlier) {
  const distance = Math.hypot(tap.clientX - earlier.clientX, tap.clientY - earlier.clientY);
  return tap.timeStamp - earlier.timeStamp < TOO_SOON_MS && distance < SAME_PLACE_PX;
}
