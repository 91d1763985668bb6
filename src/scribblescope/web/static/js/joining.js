// Keeps the list of joined devices up to date while the QR code is on show.

import { fetchPart, find, pause } from "./page.js";

for (;;) {
  await pause(2000);
  const fresh = await fetchPart("#joined").catch(() => null);
  if (fresh) find("#joined").replaceWith(fresh);
}
