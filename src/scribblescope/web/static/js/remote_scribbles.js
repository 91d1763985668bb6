// Rating strokes from a file.

import { askClasses } from "./classes.js";
import { find, findAll, percent, text } from "./page.js";
import { goThrough, keepAnswer } from "./remote.js";

goThrough(({ picture, share }, answer) => {
  find("#stroke").src = picture;
  find("#span").textContent = text("span", { share: percent(share) });
  for (const button of findAll("[data-class], #unsure"))
    button.setAttribute("aria-pressed", (button.dataset.class ?? "unsure") === String(answer));
});
askClasses((classId) => keepAnswer(classId ?? "unsure"));
