// Telling a player that it is their turn, when they may be looking elsewhere.

import { byId, h, patch } from "./dom.js";
import { spoken } from "./sentence.js";

const NAME = "Big Bertha";

/** @type {AudioContext | undefined} */
let speaker;

/** A browser lets a page make sound only once it has been touched. */
export function allowSound() {
  const wake = () => {
    speaker ??= new AudioContext();
    if (speaker.state !== "running") speaker.resume().catch(() => {});
  };
  addEventListener("click", wake);
  addEventListener("keydown", wake);
}

/** Two soft notes, and a buzz on the phones that have one. */
export function ring() {
  if (speaker?.state !== "running") return;
  navigator.vibrate?.(60);
  for (const [place, pitch] of [659, 988].entries()) {
    const start = speaker.currentTime + place * 0.13;
    const note = new OscillatorNode(speaker, { type: "triangle", frequency: pitch });
    const volume = new GainNode(speaker, { gain: 0 });
    volume.gain.setValueAtTime(0, start);
    volume.gain.linearRampToValueAtTime(0.18, start + 0.015);
    volume.gain.exponentialRampToValueAtTime(0.001, start + 0.5);
    note.connect(volume).connect(speaker.destination);
    note.start(start);
    note.stop(start + 0.5);
  }
}

/** @param {boolean} yourTurn */
export function setTitle(yourTurn) {
  const title = yourTurn ? `● Your turn · ${NAME}` : NAME;
  if (document.title !== title) document.title = title;
}

/** Have a screen reader read those of these sentences that are new. @param {string[]} sentences */
export function announce(sentences) {
  const lines = [...new Set(sentences)].map((text) => h("p", { key: text }, spoken(text)));
  patch(byId("spoken"), lines);
}
