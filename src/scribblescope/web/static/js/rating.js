// Giving one stroke its class, blind or to settle a disagreement, and going on to the next.

import { data, find, findAll, reporting, request } from "./page.js";
import { pinName, rater } from "./rater.js";
import { mayAnswer, shown } from "./steady.js";
import { checkClass, listenForClasses } from "./typing.js";

const unsure = find("#unsure");
let sending = false;

const answer = reporting(async (classId) => {
  if (sending) return; // keys typed ahead are meant for a stroke that is not on show yet
  if (classId !== null) checkClass(classId);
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

for (const button of findAll("[data-class]")) {
  button.addEventListener("click", () => answer(Number(button.dataset.class)));
}
unsure?.addEventListener("click", () => answer(null));
pinName();
await shown;
listenForClasses(answer, (key) => key === "u" && unsure && mayAnswer() && answer(null));
