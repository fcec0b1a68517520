// The second half of a double tap would land on whatever the first half put there: on "Throw it",
// say, or on the discard pile just drawn from. So after a tap that has changed the screen, another
// in the same place, too soon to be a decision, does nothing.

const TOO_SOON_MS = 450;
const SAME_PLACE_PX = 32;

/** @type {MouseEvent | null} */
let latestTap = null;
/** The tap whose repeat is ignored. @type {MouseEvent | null} */
let guarded = null;

export function ignoreDoubleTaps() {
  addEventListener(
    "click",
    (tap) => {
      // A key, or a screen reader, makes a click with no count.
      latestTap = tap.detail ? tap : null;
      if (latestTap && guarded && isSecondTap(latestTap, guarded)) {
        tap.preventDefault();
        tap.stopPropagation();
      } else if (latestTap) {
        // With a tap elsewhere in between, the next one is no double tap, however quick.
        guarded = null;
      }
    },
    { capture: true },
  );
  // A key that is held down is a double tap too.
  addEventListener("keydown", (key) => {
    if (key.repeat && key.key === "Enter") key.preventDefault();
  });
}

/** Call this while handling a tap that changes the screen. */
export function ignoreSecondTap() {
  guarded = latestTap;
}

/** @param {MouseEvent} tap @param {MouseEvent} earlier */
function isSecondTap(tap, earlier) {
  const distance = Math.hypot(tap.clientX - earlier.clientX, tap.clientY - earlier.clientY);
  return tap.timeStamp - earlier.timeStamp < TOO_SOON_MS && distance < SAME_PLACE_PX;
}
