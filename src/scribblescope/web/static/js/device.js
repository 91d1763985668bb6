// A joined tablet or phone between recordings: it waits for the computer to send it a page.

import { keepInTouch } from "./assignment.js";
import "./language.js";
import { Outbox } from "./outbox.js";
import { complain, find, text } from "./page.js";
import "./sent.js";
import { uploaders } from "./uploads.js";

const [photos] = uploaders;
const outbox = new Outbox((state, message) => {
  find("#saved").textContent = message ?? (state === "saved" ? "" : text(state));
});
outbox.open();

keepInTouch(
  () => outbox.stuck + photos.unsent,
  (answer, error) => {
    complain(error);
    if (!answer?.uid || !photos.canLeave) return false;
    location.replace(answer.go);
    return true;
  },
);
