// Dragging a card with a finger or a mouse. Let go anywhere but on a target, and nothing happens.

import { byId } from "../dom.js";

// A finger wobbles, so a short drag is a tap.
const TAP_PX = 12;
const JUST_NOW_MS = 700;

/** @type {{ spot: string | null, box: DOMRect, at: number } | undefined} */
let letGo;

/** Where the card from this spot has just been let go, if it has. @param {string} spot */
export function droppedAt(spot) {
  return letGo?.spot === spot && Date.now() - letGo.at < JUST_NOW_MS ? letGo.box : undefined;
}

/**
 * @typedef {object} Drag
 * @property {string} targets  A selector for where the card may be dropped.
 * @property {() => void} [lift]  Called once the press has become a drag.
 * @property {(target: HTMLElement | null, isShort: boolean) => void} drop  The target is null when
 *   the card is dropped on nothing, or cancelled. A short drag never went a card's length.
 */

/**
 * Follow a press on a card, and drag the card if it moves.
 * @param {PointerEvent} press
 * @param {Drag} drag
 */
export function followPress(press, drag) {
  const source = /** @type {HTMLElement} */ (press.currentTarget);
  const card = [...source.querySelectorAll(".card")].at(-1);
  if (!press.isPrimary || press.button !== 0 || !card) return;
  const listening = new AbortController();
  /** @type {HTMLElement | undefined} */
  let ghost;
  /** @type {HTMLElement | null} */
  let target = null;
  let farthest = 0;

  /** @param {PointerEvent} event */
  const move = (event) => {
    if (event.pointerId !== press.pointerId) return;
    const [x, y] = [event.clientX - press.clientX, event.clientY - press.clientY];
    farthest = Math.max(farthest, Math.hypot(x, y));
    if (!ghost) {
      if (farthest < TAP_PX) return;
      ghost = floatingCopy(card);
      ghost.classList.add("held");
      source.dataset.lifted = "";
      drag.lift?.();
    }
    ghost.style.transform = `translate(${x}px, ${y}px) rotate(4deg) scale(1.1)`;
    delete target?.dataset.over;
    target = document.elementFromPoint(event.clientX, event.clientY)?.closest(drag.targets) ?? null;
    if (target) target.dataset.over = "";
  };

  /** @param {PointerEvent} event */
  const end = (event) => {
    if (event.pointerId !== press.pointerId) return;
    listening.abort();
    if (!ghost) return;
    letGo = {
      spot: card.getAttribute("data-spot"),
      box: ghost.getBoundingClientRect(),
      at: Date.now(),
    };
    ghost.remove();
    delete source.dataset.lifted;
    delete target?.dataset.over;
    swallowNextClick();
    drag.drop(event.type === "pointerup" ? target : null, farthest < source.offsetHeight);
  };

  const { signal } = listening;
  addEventListener("pointermove", move, { signal });
  addEventListener("pointerup", end, { signal });
  addEventListener("pointercancel", end, { signal });
}

/**
 * For a card's `touchmove`. Chrome takes a quick drag for a flick of the page, even where nothing
 * scrolls, and would spend the next tap on stopping it.
 * @param {TouchEvent} move
 */
export function preventFlick(move) {
  if (move.cancelable && document.querySelector("[data-lifted]")) move.preventDefault();
}

/** Letting go can make a click as well, which is no tap. The next press or key is a fresh start. */
function swallowNextClick() {
  const waiting = new AbortController();
  const options = { capture: true, signal: waiting.signal };
  addEventListener(
    "click",
    (click) => {
      click.stopPropagation();
      waiting.abort();
    },
    options,
  );
  addEventListener("pointerdown", () => waiting.abort(), options);
  addEventListener("keydown", () => waiting.abort(), options);
}

/**
 * A copy of a card that floats above the page, at first just where the card is.
 * @param {Element} card
 * @param {DOMRect} [box]
 */
export function floatingCopy(card, box = card.getBoundingClientRect()) {
  const copy = /** @type {HTMLElement} */ (card.cloneNode(true));
  copy.removeAttribute("data-spot");
  copy.style.setProperty("--card", `${box.width}px`);
  copy.style.left = `${box.left}px`;
  copy.style.top = `${box.top}px`;
  byId("floating").append(copy);
  return copy;
}
