// A double click or a held key must act once, and never on a case that was not yet seen.

import { findAll } from "./page.js";

export const GLANCE_MS = 450; // longer than the gap in a double click, and shorter than any judgement
const pressedHere = new Set();
let lastControl = null;

function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

// A key that can answer never repeats, nor does any that went down on the page before.
addEventListener(
  "keydown",
  (event) => {
    if (!event.repeat) return pressedHere.add(event.code);
    const { key, target, ctrlKey, metaKey } = event;
    const typing = target.matches("input:not([type=checkbox], [type=radio]), textarea");
    const answers = key === "Enter" || (key.length === 1 && !typing && !ctrlKey && !metaKey);
    if (answers || !pressedHere.has(event.code)) swallow(event);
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

let glanced = !new URLSearchParams(location.search).has("last");
let glance;

function allowAnswers() {
  clearTimeout(glance);
  glance = setTimeout(() => {
    glanced = true;
    for (const button of findAll("[data-answers]")) button.disabled = false;
  }, GLANCE_MS);
}

shown.then(allowAnswers);

/** Take no answer for a moment, since another case has come on show in the same page. */
export function awaitGlance() {
  glanced = false;
  for (const button of findAll("[data-answers]")) button.disabled = true;
  allowAnswers();
}

/** Whether a single key may answer yet. Just after another answer, it would be that one again. */
export const mayAnswer = () => glanced;
