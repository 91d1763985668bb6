// Keeps the list of joined devices up to date while the QR code is on show.

import { element, fetchPart, find, pause } from "./page.js";

for (;;) {
  await pause(2000);
  try {
    const fresh = await fetchPart("#joined");
    if (fresh) find("#joined").replaceWith(fresh);
    else location.reload(); // devices were shut out in another window, so this code is useless
  } catch (error) {
    find("#joined").replaceChildren(element("p", "problem", error.message));
  }
}
