// Confirming, rating or settling one free drawing in the studio, and going on to the next.

import { data, find, request } from "./page.js";
import { pinName, rater } from "./rater.js";
import { askStage, showRating } from "./stage_form.js";
import { awaitModel } from "./waiting.js";

const { api, revision, replaces } = data;
let touched = false;
let sending = false;

/** To pass over an answer that stands unchanged is not to sign it. */
async function send(rating) {
  if (replaces && data.go && JSON.stringify(rating) === JSON.stringify(data.rating)) return data;
  return request("POST", api, { ...rating, revision, replaces, rater: await rater() });
}

pinName();
showRating(data.rating);
find("#stage-form").addEventListener("change", () => {
  touched = true;
});
askStage(async (rating) => {
  if (sending) return;
  sending = true;
  try {
    location.assign((await send(rating)).go);
  } catch (error) {
    sending = false;
    throw error;
  }
});
await awaitModel(() => touched);
