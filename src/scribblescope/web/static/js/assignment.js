// A recorder or a waiting device keeps telling the studio how it stands, and hears where to be.

import { data, pause, request } from "./page.js";

const EVERY_MS = 1000;
const PATIENCE_MS = 5000;

/** `hear(answer, error)` gets one of the two each time, and returns true once the page is done. */
export async function keepInTouch(unsent, hear) {
  for (;;) {
    const query = new URLSearchParams({ showing: data.uid ?? "", unsent: unsent() });
    const done = await request("GET", `/api/assignment?${query}`, undefined, {
      timeout: PATIENCE_MS,
    }).then(hear, (error) => hear(null, error));
    if (done) return;
    await pause(EVERY_MS);
  }
}
