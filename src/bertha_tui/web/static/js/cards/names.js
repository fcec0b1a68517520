// A card is a rank and a suit, as in the protocol: "Th".

/** @type {Record<string, string>} */
const RANKS = {
  A: "ace",
  2: "two",
  3: "three",
  4: "four",
  5: "five",
  6: "six",
  7: "seven",
  8: "eight",
  9: "nine",
  T: "ten",
  J: "jack",
  Q: "queen",
  K: "king",
};
/** @type {Record<string, string>} */
const SUITS = { c: "clubs", d: "diamonds", h: "hearts", s: "spades" };
/** @type {Record<string, string>} */
const SIGNS = { "♣": "c", "♦": "d", "♥": "h", "♠": "s" };

export const JOKER = "Xj";

/** A card as it is printed in a sentence: "10♥". */
export const PRINTED = /((?:10|[2-9AJQK])[♣♦♥♠])/;

/** "Th" is "ten of hearts". @param {string} card */
export function inWords(card) {
  if (card === JOKER) return "joker";
  return `${RANKS[card[0]]} of ${SUITS[card[1]]}`;
}

/** @param {readonly string[]} cards */
export function allInWords(cards) {
  return cards.map(inWords).join(", ");
}

/** "Th" is "10♥". @param {string} card */
export function printed(card) {
  if (card === JOKER) return "Joker";
  return card[0].replace("T", "10") + Object.keys(SIGNS).find((sign) => SIGNS[sign] === card[1]);
}

/** "10♥" is "Th". @param {string} text */
export function fromPrinted(text) {
  return text.slice(0, -1).replace("10", "T") + SIGNS[text.slice(-1)];
}

/**
 * A name for each card of a row that tells two copies apart: "Th.0", "Th.1".
 * @param {readonly string[]} cards
 */
export function identities(cards) {
  return cards.map((card, place) => {
    const earlier = cards.slice(0, place).filter((other) => other === card);
    return `${card}.${earlier.length}`;
  });
}

/** @param {string} identity */
export function cardOf(identity) {
  return identity.slice(0, 2);
}

/**
 * The cards in this order. Any that it does not name come last.
 * @param {readonly string[]} cards
 * @param {readonly string[]} order
 */
export function arranged(cards, order) {
  const held = identities(cards);
  const placed = identities(order).filter((identity) => held.includes(identity));
  return [...new Set([...placed, ...held])].map(cardOf);
}
