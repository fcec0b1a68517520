// Screens are described with `h` and brought up to date with `patch`. Elements that stay are kept,
// and with them the keyboard's focus, a half-typed line and a scroll position. A string is only
// ever a text node, so nobody's name or chat can become markup.

/**
 * `key` tells siblings apart. `on` holds listeners, and `vars` CSS custom properties. A `class` may
 * be an object of name: wanted. The rest are attributes, left out when false, null or undefined.
 * @typedef {{
 *   key?: string | number,
 *   class?: string | Record<string, unknown>,
 *   on?: Record<string, (event: any) => unknown>,
 *   vars?: Record<string, string | number>,
 *   [attribute: string]: unknown,
 * }} Props
 * @typedef {{ tag: string, props: Props, children: (Sketch | string)[] }} Sketch
 * @typedef {Sketch | string | number | false | null | undefined} Leaf
 * @typedef {Leaf | (Leaf | (Leaf | Leaf[])[])[]} Child
 */

const SVG = "http://www.w3.org/2000/svg";

/** What each element was last drawn from. @type {WeakMap<Node, Sketch>} */
const drawn = new WeakMap();

/**
 * Describe an element. The tag may carry classes: "button.primary".
 * @param {string} selector
 * @param {Props} [props]
 * @param {Child[]} children
 * @returns {Sketch}
 */
export function h(selector, props = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  if (typeof props.class === "string") classes.push(props.class);
  else classes.push(...wantedKeys(props.class ?? {}));
  return {
    tag,
    props: { ...props, class: classes.join(" ") || undefined },
    children: flat(children),
  };
}

/** @param {Record<string, unknown>} flags */
function wantedKeys(flags) {
  return Object.keys(flags).filter((name) => flags[name]);
}

/** @param {Child[]} children */
function flat(children) {
  return children.flat(3).flatMap((child) => {
    if (typeof child === "number") return [String(child)];
    return child ? [child] : [];
  });
}

/**
 * Make an element's children match these descriptions.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function patch(parent, ...children) {
  const spare = new Set(parent.childNodes);
  const nodes = flat(children).map((child) => {
    const kept = [...spare].find((node) => matches(node, child));
    if (kept) spare.delete(kept);
    return updated(kept ?? created(parent, child), child);
  });
  for (const node of spare) node.remove();

  // Moving an element takes the focus from it, so the focus is given back.
  const focused = document.activeElement;
  nodes.forEach((node, place) => {
    const there = parent.childNodes[place] ?? null;
    if (there !== node) parent.insertBefore(node, there);
  });
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus();
}

/** @param {Node} node @param {Sketch | string} child */
function matches(node, child) {
  if (typeof child === "string") return node.nodeType === Node.TEXT_NODE;
  const old = drawn.get(node);
  return old?.tag === child.tag && old.props.key === child.props.key;
}

/** @param {Element} parent @param {Sketch | string} child @returns {ChildNode} */
function created(parent, child) {
  if (typeof child === "string") return document.createTextNode(child);
  if (child.tag === "svg" || parent.namespaceURI === SVG) {
    return document.createElementNS(SVG, child.tag);
  }
  return document.createElement(child.tag);
}

/** @param {ChildNode} node @param {Sketch | string} child */
function updated(node, child) {
  if (typeof child === "string") {
    if (node.nodeValue !== child) node.nodeValue = child;
    return node;
  }
  const element = /** @type {HTMLElement} */ (node);
  const { key: _, on = {}, vars = {}, ...attributes } = child.props;
  const { key: __, on: oldOn = {}, vars: oldVars = {}, ...old } = drawn.get(node)?.props ?? {};
  drawn.set(node, child);

  for (const name of Object.keys({ ...old, ...attributes })) {
    const value = attributes[name];
    if (value === old[name]) continue;
    if (value === false || value === null || value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  // What is being typed is never overwritten, but a box that is not in use follows its value.
  const isBox = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  if (isBox && attributes.value !== old.value && document.activeElement !== element) {
    element.value = String(attributes.value ?? "");
  }
  for (const name of Object.keys({ ...oldVars, ...vars })) {
    if (vars[name] !== oldVars[name]) element.style.setProperty(`--${name}`, `${vars[name] ?? ""}`);
  }
  for (const type of Object.keys(on)) {
    if (!(type in oldOn)) element.addEventListener(type, dispatch);
  }
  patch(element, child.children);
  return node;
}

/** @param {Event} event */
function dispatch(event) {
  drawn.get(/** @type {Node} */ (event.currentTarget))?.props.on?.[event.type]?.(event);
}

/**
 * An element that index.html is known to have.
 * @param {string} id
 */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} selector
 * @param {ParentNode} [within]
 * @returns {HTMLElement[]}
 */
export function all(selector, within = document) {
  return [.../** @type {NodeListOf<HTMLElement>} */ (within.querySelectorAll(selector))];
}
