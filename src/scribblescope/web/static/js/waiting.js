// A drawing may be opened before the model has read it.

import { data, fetchPart, find, pause } from "./page.js";

/** When the model's answer arrives, show it, unless the person has `begun` without it. */
export async function awaitModel(begun) {
  while (data.waiting && !begun()) {
    await pause(300);
    const fresh = await fetchPart("#machine").catch(() => null);
    const arrived = fresh && !fresh.isEqualNode(find("#machine"));
    if (arrived && !begun() && !find("dialog[open]")) location.reload();
  }
}
