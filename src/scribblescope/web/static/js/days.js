// Today's date, on a page that may have stood open since yesterday.

import { findAll } from "./page.js";

/** Give the local date as a date field holds it. */
export function today() {
  const now = new Date();
  return new Date(now - now.getTimezoneOffset() * 60000).toISOString().slice(0, 10);
}

let known = today();

function catchUp() {
  if (known === today()) return;
  known = today();
  for (const field of findAll("[type=date][max]")) field.max = known;
  for (const field of findAll("[data-dated-today] [type=date]")) {
    field.defaultValue = known; // which leaves alone a date that was typed
  }
}

// Timers sleep with the computer, so look just before anything is done with the page.
for (const type of ["pointerdown", "click", "keydown", "focusin", "change", "drop"]) {
  addEventListener(type, catchUp, { capture: true });
}
document.addEventListener("visibilitychange", catchUp);
