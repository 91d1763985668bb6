// A double click or a held key must act once, and never on a case that was not yet seen.

import { findAll, pause } from "./page.js";

const GLANCE_MS = 450; // longer than the gap in a double click, and shorter than any judgement
const pressedHere = new Set();
let lastControl = null;

function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

// Only a key that moves or types may repeat, and only if it went down on this page.
addEventListener(
  "keydown",
  (event) => {
    if (!event.repeat) return pressedHere.add(event.code);
    const typing = event.key !== "Enter" && event.target.matches("input[type=text], textarea");
    const harmless = typing || /^(Arrow|Page|Tab|Backspace|Delete)/.test(event.key);
    if (!harmless || !pressedHere.has(event.code)) swallow(event);
  },
  true,
);

// The second half of a double click may fall on a new page, or on a dialog that the first opened.
addEventListener(
  "click",
  (event) => {
    const control = event.target.closest("a, button");
    if (event.detail < 2) lastControl = control;
    else if (control && control !== lastControl) swallow(event);
  },
  true,
);

/** Resolves once the page's pictures are on show. */
export const shown = new Promise((resolve) => {
  if (document.readyState === "complete") resolve();
  else addEventListener("load", resolve);
});

let glanced = false;
shown.then(async () => {
  await pause(GLANCE_MS);
  glanced = true;
  for (const button of findAll("[data-answers]")) button.disabled = false;
});

/** Whether a single key may answer yet. Just after another answer, it would be that one again. */
export const mayAnswer = () => glanced || !new URLSearchParams(location.search).has("last");
