// Giving the stroke on show its class, by a click or by typing.

import { find, findAll, reporting } from "./page.js";
import { mayAnswer, shown } from "./steady.js";
import { checkClass, listenForClasses } from "./typing.js";

/** `keep` gets each class's number, or null for unsure. */
export async function askClasses(keep) {
  const unsure = find("#unsure");
  const answer = reporting((classId) => {
    if (classId !== null) checkClass(classId);
    return keep(classId);
  });
  for (const button of findAll("[data-class]")) {
    button.addEventListener("click", () => answer(Number(button.dataset.class)));
  }
  unsure?.addEventListener("click", () => answer(null));
  await shown;
  listenForClasses(answer, (key) => key === "u" && unsure && mayAnswer() && answer(null));
}
