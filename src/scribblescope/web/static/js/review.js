// Reviewing or rating one drawing in the studio. Each answer is saved as a draft, and in a review
// the studio says what to ask next.

import { openItems, showState } from "./items.js";
import { data, find, reporting, request } from "./page.js";
import { pinName, rater } from "./rater.js";
import { awaitModel } from "./waiting.js";

let { state } = data;
let touched = false;

function showProgress() {
  showState(state === "draft" && data.replaces ? "changed" : state);
  find("#discard").hidden = state !== "draft";
}

const send = reporting(async (method, url, body) => {
  touched = true;
  return request(method, url, { ...body, rater: await rater() });
});

const post = (rating, done) =>
  send("POST", data.api, { ...rating, done, revision: data.revision, replaces: data.replaces });

async function save(rating) {
  const kept = await post(rating, false);
  state = kept?.state ?? state;
  showProgress();
  return kept;
}

/** To pass over a review that stands unchanged is not to sign it. */
async function confirm(rating) {
  const { go } = state === "reviewed" && data.go ? data : ((await post(rating, true)) ?? {});
  if (go) location.assign(data.back ?? go);
  return Boolean(go);
}

find("#discard").addEventListener("click", async () => {
  if (await send("DELETE", `${data.api}/draft`)) location.reload();
});

pinName();
showProgress();
openItems(data.rating, { outlook: data.outlook, all: data.all, save, confirm });

await awaitModel(() => touched);
