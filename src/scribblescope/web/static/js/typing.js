// Choosing a class by typing its number, then Enter.

import { data, find, findAll, text } from "./page.js";

export let typed = "";

function show(digits) {
  typed = digits;
  find("#typed").textContent =
    typed && text("typed", { name: data.classes[Number(typed)] ?? typed });
  for (const button of findAll("[data-class]")) {
    const meant = typed !== "" && Number(button.dataset.class) === Number(typed);
    button.classList.toggle("typed", meant);
  }
}

export function checkClass(classId) {
  if (!data.classes[classId]) throw new Error(text("no_such_class", { typed: classId }));
}

/** `choose` gets the number typed; `other` gets any other key, and says whether it used it. */
export function listenForClasses(choose, other) {
  addEventListener("keydown", (event) => {
    const { key, target, ctrlKey, metaKey, altKey } = event;
    if (target.closest("dialog, input, select") || ctrlKey || metaKey || altKey) return;
    if (/^\d$/.test(key)) show(typed.length < 2 ? typed + key : key);
    else if (key === "Backspace" || key === "Escape") show("");
    else if (key === "Enter" && typed) {
      choose(Number(typed));
      show("");
    } else if (!other(key.toLowerCase(), Boolean(target.closest("button, a, summary")))) return;
    event.preventDefault();
  });
}
