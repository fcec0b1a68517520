// Cards. Each face is drawn once, into a hidden SVG, when it is first needed.

import { byId, h, patch } from "../dom.js";
import { game } from "../state.js";
import { figure } from "./courts.js";
import { JOKER } from "./names.js";
import { JESTERS_CAP, RANK_STROKES, STAR, SUIT_SHAPES } from "./shapes.js";

/** @import { Props, Sketch } from "../dom.js" */

const [LEFT, MIDDLE, RIGHT] = [34, 50, 66];
const UPSIDE_DOWN = "rotate(180 50 70)";

/** The heights of the pips in each outer column, and in the middle one. @type {Record<string, number[][]>} */
const PIPS = {
  3: [[], [30, 70, 110]],
  4: [[30, 110], []],
  5: [[30, 110], [70]],
  6: [[30, 70, 110], []],
  7: [[30, 70, 110], [50]],
  8: [
    [30, 70, 110],
    [50, 90],
  ],
  9: [[28, 56, 84, 112], [70]],
  T: [
    [28, 56, 84, 112],
    [42, 98],
  ],
};

/** @param {string} outline @param {number} x @param {number} y @param {number} scale */
function placed(outline, x, y, scale) {
  return { d: outline, transform: `translate(${x} ${y}) scale(${scale})` };
}

/** @param {string} card @param {number} x @param {number} y @param {number} scale */
function pip(card, x, y, scale) {
  if (card === JOKER) return star(x, y, scale);
  return h("path.pip", placed(SUIT_SHAPES[card[1]], x, y, scale));
}

/** @param {string} card @param {number} x @param {number} y @param {number} scale */
function rank(card, x, y, scale) {
  if (card === JOKER) return h("path.pip", placed(JESTERS_CAP, x, y, scale));
  return h("path.rank", placed(RANK_STROKES[card[0]], x, y, scale));
}

/** @param {number} x @param {number} y @param {number} scale */
function star(x, y, scale) {
  return h("path.star", placed(STAR, x, y, scale));
}

/** Outside a game the only wild card on show is the emblem's. @param {string} card */
function isWild(card) {
  return (game()?.wilds ?? ["2s"]).includes(card);
}

/** The middle of a full face. @param {string} card */
function picture(card) {
  const half = figure(card[0]);
  if (half) {
    const top = [h("g.figure", {}, half), pip(card, 29.5, 25, 0.55)];
    return [
      h("rect.frame", { x: 22, y: 12, width: 56, height: 116, rx: 3 }),
      h("g", {}, top),
      h("g", { transform: UPSIDE_DOWN }, top),
    ];
  }
  if (card[0] === "A") return [h("circle.ring", { cx: 50, cy: 70, r: 31 }), pip(card, 50, 70, 2.1)];
  if (isWild(card)) return [pip(card, 50, 28, 1), star(50, 71, 2.3), pip(card, 50, 112, -1)];
  const [outer, middle] = PIPS[card[0]];
  /** @param {number} x @param {number} y */
  const at = (x, y) => pip(card, x, y, y > 70 ? -0.92 : 0.92);
  return [
    ...outer.flatMap((y) => [at(LEFT, y), at(RIGHT, y)]),
    ...middle.map((y) => at(MIDDLE, y)),
  ];
}

/** The ways to draw a card. @type {Record<string, (card: string) => Sketch[]>} */
const FACES = {
  // As on a real card, where there is room.
  full(card) {
    const corner = [rank(card, 12.2, 16, 0.8), pip(card, 12, 35, 0.66)];
    return [...picture(card), h("g", {}, corner), h("g", { transform: UPSIDE_DOWN }, corner)];
  },
  // To be read at the width of a fingertip.
  bold(card) {
    const half = figure(card[0]);
    const top = [rank(card, 28, 30, 1.8), pip(card, 75, 28, 1.6)];
    if (half) return [...top, h("g.figure", { transform: "translate(-24 31) scale(1.48)" }, half)];
    return [...top, isWild(card) ? star(50, 97, 3.4) : pip(card, 50, 96, 3.1)];
  },
  // To be read from its left edge, under the next card of a meld.
  edge(card) {
    const corner = isWild(card) ? star(76, 116, 1.8) : pip(card, 76, 116, -1.5);
    return [rank(card, 28, 33, 1.9), pip(card, 28, 84, 2), corner];
  },
  // A wild card in a run shows the rank that it stands for, over a star.
  standIn(card) {
    return [rank(card, 28, 33, 1.9), star(28, 84, 2.3), pip(card, 76, 116, -1.5)];
  },
};

const made = new Set();

/** @param {string} face @param {string} card */
function use(face, card) {
  const id = `${face}-${card}`;
  if (!made.has(id)) {
    made.add(id);
    const group = document.createElementNS("http://www.w3.org/2000/svg", "g");
    group.id = id;
    patch(group, FACES[face](card));
    byId("faces").append(group);
  }
  return h(`use.${face}`, { href: `#${id}` });
}

/** @param {string} card @param {Sketch[]} faces @param {Props} props */
function paper(card, faces, props, suit = card === JOKER ? "h" : card[1]) {
  const wild = isWild(card) ? ".wild" : "";
  const drawing = h("svg", { viewBox: "0 0 100 140", "aria-hidden": "true" }, faces);
  return h(`span.card.suit-${suit}${wild}`, props, drawing);
}

/**
 * A whole card. The style sheet shows the face that suits the screen.
 * @param {string} card
 * @param {Props} [props]
 */
export function cardFace(card, props = {}) {
  return paper(card, [use("full", card), use("bold", card)], props);
}

/**
 * A card in an overlapping row.
 * @param {string} card
 * @param {Props} [props]
 * @param {string} [meant]  The card that a wild card stands for.
 */
export function cardEdge(card, props = {}, meant = card) {
  if (meant === card || !isWild(card)) return paper(card, [use("edge", card)], props);
  return paper(card, [use("standIn", meant)], props, meant[1]);
}

/** @param {Props} [props] */
export function cardBack(props = {}) {
  return h("span.card.back", props);
}
