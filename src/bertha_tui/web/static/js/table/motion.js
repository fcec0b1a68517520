// Cards travel from where they were to where they are. The page is already in its new state while
// they do, so motion never delays a tap.
//
// Each card, pile and seat has a `data-spot`. A card's is its place and its identity: "hand Th.0".

import { all } from "../dom.js";
import { droppedAt, floatingCopy } from "./drag.js";

/** @import { InGame, LogEntry } from "../types.js" */
/** @typedef {Map<string, { element: HTMLElement, box: DOMRect }>} Spots */

const TRAVEL = { duration: 340, easing: "cubic-bezier(0.2, 0.7, 0.2, 1)" };
const STAGGER_MS = 35;

/** The game as it was last drawn. @type {InGame | null} */
let shown = null;

/**
 * Draw the page, and move the cards if the game has changed.
 * @param {InGame | null} game  Null for no motion.
 * @param {() => void} draw
 */
export function withMotion(game, draw) {
  const old = shown;
  shown = game;
  const [was, now] = [old?.view, game?.view];
  if (!now || was?.game !== now.game || document.hidden || cardsOf(old) === cardsOf(game)) {
    draw();
    return;
  }
  const isSameDeal = was.deal === now.deal;
  /** @type {Spots} */
  const before = isSameDeal ? spots() : new Map();
  for (const [spot, place] of before) place.box = droppedAt(spot) ?? place.box;
  draw();
  // Going back in a replay is shown at once.
  if (isSameDeal && now.log.length < was.log.length) return;
  animate(before, isSameDeal ? now.log.slice(was.log.length) : [], now.you);
}

/** Something that changes whenever a card moves. @param {InGame | null} game */
function cardsOf(game) {
  return `${game?.view.deal} ${game?.view.log.length} ${game?.hand}`;
}

/** Where everything is. @returns {Spots} */
function spots() {
  return new Map(
    all("[data-spot]").map((element) => [
      element.dataset.spot ?? "",
      { element, box: element.getBoundingClientRect() },
    ]),
  );
}

/**
 * Show the way from one picture of the table to the one that is drawn.
 * @param {Spots} before
 * @param {readonly LogEntry[]} moves  What has happened in between.
 * @param {number | null} you
 */
function animate(before, moves, you) {
  const after = spots();
  const gone = [...before.keys()].filter((spot) => !after.has(spot));
  const mover = moves.findLast((move) => move.do === "lay" || move.do === "discard");
  let arrivals = 0;

  /** Where a card that is new in its place came from. @param {string} spot */
  const origin = (spot) => {
    const same = gone.findIndex((other) => cardAt(other) === cardAt(spot));
    if (same >= 0) return before.get(gone.splice(same, 1)[0]);
    return after.get(spot.startsWith("hand") ? "stock" : `seat-${mover?.seat}`);
  };

  for (const [spot, { element, box }] of after) {
    const old = before.get(spot);
    if (!cardAt(spot)) continue;
    // A card that a draw uncovers was there all along.
    if (spot.startsWith("discard") && mover?.do !== "discard") continue;
    if (old) {
      if (spot.startsWith("hand")) slide(element, old.box, box);
      continue;
    }
    const from = origin(spot);
    if (from) fly(element, from.box, box, STAGGER_MS * arrivals++);
  }

  for (const move of moves.filter((each) => each.do === "draw" && each.seat !== you)) {
    const top = [...before.keys()].find((spot) => spot.startsWith("discard"));
    const pile = before.get(move.do === "draw" && move.from === "discard" && top ? top : "stock");
    const seat = after.get(`seat-${move.seat}`);
    if (pile && seat) vanishInto(pile.element, pile.box, seat.box);
  }
}

/** @param {string} spot */
function cardAt(spot) {
  return spot.split(" ")[1]?.slice(0, 2);
}

/** The shift that puts one box's middle on another's. @param {DOMRect} box @param {DOMRect} onto */
function shift(box, onto) {
  const x = onto.left + onto.width / 2 - (box.left + box.width / 2);
  const y = onto.top + onto.height / 2 - (box.top + box.height / 2);
  return `translate(${x}px, ${y}px)`;
}

/** @param {HTMLElement} card @param {DOMRect} from @param {DOMRect} to */
function slide(card, from, to) {
  // Rising when picked is the style sheet's own motion.
  if (Math.abs(from.left - to.left) < 1 && Math.abs(from.top - to.top) < to.height / 2) return;
  card.animate({ transform: [shift(to, from), "none"] }, { ...TRAVEL, duration: 220 });
}

/** @param {HTMLElement} card @param {DOMRect} from @param {DOMRect} to @param {number} delay */
function fly(card, from, to, delay) {
  const copy = floatingCopy(card, to);
  const scale = Math.min(from.width / to.width, 1.6);
  const transform = [`${shift(to, from)} scale(${scale}) rotate(-8deg)`, "none"];
  copy.animate({ transform }, { ...TRAVEL, delay, fill: "backwards" }).onfinish = () =>
    copy.remove();
  card.animate({ opacity: [0, 0] }, { duration: TRAVEL.duration + delay });
}

/** @param {HTMLElement} card @param {DOMRect} from @param {DOMRect} to */
function vanishInto(card, from, to) {
  const copy = floatingCopy(card, from);
  const frames = { transform: ["none", `${shift(from, to)} scale(0.5)`], opacity: [1, 1, 1, 0] };
  copy.animate(frames, { ...TRAVEL, duration: 480 }).onfinish = () => copy.remove();
}
