// Rating one stroke in the studio, blind or to settle a disagreement, and going on to the next.

import { askClasses } from "./classes.js";
import { data, request } from "./page.js";
import { pinName, rater } from "./rater.js";

let sending = false;

pinName();
askClasses(async (classId) => {
  if (sending) return; // keys typed ahead are meant for a stroke that is not on show yet
  sending = true;
  try {
    const body = { rater: await rater(), class_id: classId, replaces: data.replaces };
    const { go } = await request("POST", data.api, body);
    location.assign(go);
  } catch (error) {
    sending = false;
    throw error;
  }
});
