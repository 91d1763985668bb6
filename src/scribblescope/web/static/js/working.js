// While the studio works in the background, follow it; when it has finished, show the result.

import { fetchPart, find, pause } from "./page.js";

while (find("[data-working]")) {
  await pause(1000);
  const fresh = await fetchPart("#stage").catch(() => null);
  if (fresh && !find("dialog[open]") && !fresh.isEqualNode(find("#stage")))
    find("#stage").replaceWith(fresh);
}
