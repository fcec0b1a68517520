// The server's sentences, with their cards coloured or spoken.

import { fromPrinted, inWords, PRINTED } from "./cards/names.js";
import { h } from "./dom.js";

/**
 * A sentence, with each card in it in its suit's colour, and in words for a screen reader.
 * @param {string} text
 */
export function sentence(text) {
  return text.split(PRINTED).map((piece, place) => {
    if (place % 2 === 0) return piece;
    const card = fromPrinted(piece);
    // The selector after the sign keeps a phone from drawing it as an emoji.
    const props = { role: "img", "aria-label": inWords(card) };
    return h(`span.named.suit-${card[1]}`, props, `${piece}\ufe0e`);
  });
}

/** The same, as plain text to be read aloud. @param {string} text */
export function spoken(text) {
  return text.replace(new RegExp(PRINTED, "g"), (printed) => inWords(fromPrinted(printed)));
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return count === 1 ? `1 ${noun}` : `${count} ${noun}s`;
}
