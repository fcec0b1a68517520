// The WebSocket. It comes back by itself after any break, and never sends a request again: one
// that was under way is lost, and the table that follows shows whether it counted.

/** @import { Reply, ServerEvent } from "./types.js" */

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 4000;
const PING_EVERY_MS = 15_000;
const REPLY_TIMEOUT_MS = 20_000;
const WAKE_TIMEOUT_MS = 2500;

/** @type {Reply} */
export const LOST = { ok: false, error: "lost" };

export class Connection {
  /** @type {WebSocket | null} */
  #socket = null;
  /** The socket that takes over if it opens before the one in use answers. @type {WebSocket | null} */
  #spare = null;
  /** Replies come in order. @type {((reply: Reply) => void)[]} */
  #waiting = [];
  #wanted = false;
  #retryMs = FIRST_RETRY_MS;
  #retry = 0;
  #watchdog = 0;
  #url;
  #handlers;

  /**
   * @param {string} url
   * @param {{ opened(): void, lost(): void, event(event: ServerEvent): void }} handlers
   */
  constructor(url, handlers) {
    this.#url = url;
    this.#handlers = handlers;
    setInterval(() => {
      if (this.#isOpen && !this.#waiting.length) this.send({ do: "ping" });
    }, PING_EVERY_MS);
    // After a locked screen a socket can look open, and be dead.
    document.addEventListener("visibilitychange", () => document.hidden || this.#check());
    for (const type of ["online", "offline"]) addEventListener(type, () => this.#check());
    addEventListener("pageshow", ({ persisted }) => persisted && this.#check());
    addEventListener("pagehide", () => this.#drop(null));
  }

  get #isOpen() {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  /** Connect afresh, and stay connected. */
  open(socket = new WebSocket(this.#url)) {
    this.close();
    this.#wanted = true;
    this.#socket = socket;
    socket.onopen = () => this.#handlers.opened();
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = () => this.#drop();
    this.#expectWithin(REPLY_TIMEOUT_MS);
    if (this.#isOpen) this.#handlers.opened();
  }

  /** Disconnect, and stay so. */
  close() {
    this.#wanted = false;
    this.#spare = null;
    clearTimeout(this.#retry);
    clearTimeout(this.#watchdog);
    if (this.#socket) {
      Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
      this.#socket = null;
    }
    for (const resolve of this.#waiting.splice(0)) resolve(LOST);
  }

  /**
   * @param {{ do: string, [field: string]: unknown }} request
   * @returns {Promise<Reply>}
   */
  send(request) {
    if (!this.#isOpen) return Promise.resolve(LOST);
    if (!this.#waiting.length) this.#expectWithin(REPLY_TIMEOUT_MS);
    this.#socket?.send(JSON.stringify(request));
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  /** @param {Reply | ServerEvent} message */
  #receive(message) {
    if ("event" in message) this.#handlers.event(message);
    else this.#waiting.shift()?.(message);
    if ("ok" in message && message.ok) this.#retryMs = FIRST_RETRY_MS;
    clearTimeout(this.#watchdog);
    if (this.#waiting.length) this.#expectWithin(REPLY_TIMEOUT_MS);
  }

  /** @param {number} ms */
  #expectWithin(ms) {
    clearTimeout(this.#watchdog);
    this.#watchdog = setTimeout(() => this.#drop(), ms);
  }

  /** A live socket answers in one round trip, and a new one takes two to open. The first wins. */
  #check() {
    if (!this.#wanted) return;
    if (!this.#isOpen) return this.open();
    const answered = this.send({ do: "ping" });
    this.#spare?.close();
    const spare = new WebSocket(this.#url);
    const forget = () => {
      if (this.#spare === spare) this.#spare = null;
    };
    this.#spare = spare;
    spare.onopen = () => (this.#spare === spare ? this.#drop() : spare.close());
    spare.onclose = forget;
    answered.then(forget);
    this.#expectWithin(WAKE_TIMEOUT_MS);
  }

  #drop(spare = this.#spare) {
    if (!this.#wanted) return;
    this.#handlers.lost();
    if (spare) return this.open(spare);
    this.close();
    this.#wanted = true;
    // Spread out, so that a server that has just started is not met by everyone at once.
    this.#retry = setTimeout(() => this.open(), this.#retryMs * (0.75 + Math.random() / 2));
    this.#retryMs = Math.min(2 * this.#retryMs, LAST_RETRY_MS);
  }
}
