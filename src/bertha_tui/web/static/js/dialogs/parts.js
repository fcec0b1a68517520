// The pieces of a page that the server shows: text, something to copy, a QR code or figures.

import { button } from "../buttons.js";
import { chart } from "../chart.js";
import { byId, h } from "../dom.js";
import { sentence } from "../sentence.js";
import { toast } from "../state.js";

/** @import { Copy, Part, ShownQr } from "../types.js" */

const QUIET_ZONE = 4;

/** @param {Part} shown @param {number} place */
export function part(shown, place) {
  switch (shown.kind) {
    case "text":
      return h(
        shown.style === "heading" ? "h3" : "p",
        { class: { dim: shown.style === "quiet" } },
        sentence(shown.text),
      );
    case "copy":
      return copyable(shown, `copy-${place}`);
    case "qr":
      return qrCode(shown);
    case "chart":
      return chart(shown);
    case "grid":
      return grid(shown.headings, shown.rows);
  }
}

/** @param {Copy} shown @param {string} id */
function copyable({ text, what }, id) {
  const share =
    "share" in navigator && button("Share", () => navigator.share({ text }).catch(() => {}));
  return h(
    "div.copy",
    {},
    h("pre", { id }, text),
    h(
      "div.buttons",
      {},
      button(`Copy ${what}`, () => copy(id)),
      share,
    ),
  );
}

/** By selecting it, since over plain http there is no `navigator.clipboard`. @param {string} id */
function copy(id) {
  getSelection()?.selectAllChildren(byId(id));
  toast(
    document.execCommand("copy") ? "Copied." : "It is selected. Copy it from your browser's menu.",
  );
}

/** @param {ShownQr} shown */
function qrCode({ rows, what }) {
  const squares = rows.flatMap((row, y) =>
    [...row.matchAll(/1+/g)].map((run) => `M${run.index} ${y}h${run[0].length}v1H${run.index}z`),
  );
  const side = rows.length + 2 * QUIET_ZONE;
  const viewBox = `${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}`;
  const props = { viewBox, role: "img", "aria-label": `A QR code of ${what}` };
  return h("svg.qr", props, h("path", { d: squares.join("") }));
}

/** @param {string[]} headings @param {string[][]} rows */
function grid(headings, rows) {
  const head = headings.map((text) =>
    h(text ? "th" : "td", { scope: Boolean(text) && "col" }, text),
  );
  const body = rows.map(([name, ...cells]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, name),
      cells.map((cell) => h("td", {}, sentence(cell))),
    ),
  );
  return h("table.grid", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, body));
}
