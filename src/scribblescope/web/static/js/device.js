// A joined tablet or phone between recordings: it waits for the computer to send it a page.

import { Outbox } from "./outbox.js";
import { complain, find, pause, request, text } from "./page.js";
import "./uploads.js";

new Outbox((state, message) => {
  find("#saved").textContent = message ?? text(state);
}).open();

for (;;) {
  try {
    const { uid, go } = await request("GET", "/api/assignment");
    complain(null);
    if (uid && find("[data-upload]").ariaBusy !== "true") location.replace(go);
  } catch (error) {
    complain(error);
  }
  await pause(1000);
}
