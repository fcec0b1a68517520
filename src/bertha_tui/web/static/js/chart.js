import { h } from "./dom.js";

/** @import { Chart } from "./types.js" */

/**
 * A line of values from 0 to 1, stretched to whatever room it is given.
 * @param {Chart} shown
 */
export function chart({ title, values: given, words, starts, marks, cursor }) {
  // One value is drawn as a level line.
  const values = given.length === 1 ? [...given, ...given] : given;
  /** @param {number} place */
  const x = (place) => (100 * place) / (values.length - 1);
  /** @param {number} place */
  const point = (place) => `${x(place)} ${100 - 100 * values[place]}`;
  /** @param {number[]} places */
  const uprights = (places) => places.map((place) => `M${x(place)} 0V100`).join("");
  const line = values.map((_, place) => point(place)).join("L");
  const props = {
    viewBox: "0 0 100 100",
    preserveAspectRatio: "none",
    role: "img",
    "aria-label": words,
  };
  const paths = values.length > 0 && [
    h("path.area", { d: `M0 100L${line}V100z` }),
    h("path.starts", { d: uprights(starts) }),
    h("path.curve", { d: `M${line}` }),
    h("path.cursor", { d: uprights(cursor === null ? [] : [cursor]) }),
    h("path.marks", { d: marks.map((place) => `M${point(place)}h0.01`).join("") }),
  ];
  return h("figure.chart", { key: "chart" }, h("figcaption", {}, title), h("svg", props, paths));
}
