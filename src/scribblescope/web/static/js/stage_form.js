// Giving the drawing on show its stage and kinds of scribble, by clicks or by keys.

import { find, findAll, reporting, text } from "./page.js";
import { mayAnswer } from "./steady.js";

const form = find("#stage-form");
const boxes = findAll("[name=kinds]", form);
const confirm = find("[type=submit]", form);

/** No drawing has no kinds, nor has one that the rater is unsure of. */
function followStage() {
  for (const box of boxes) {
    box.disabled = ["0", "unsure"].includes(form.elements.stage.value);
    find(`#sighted [data-kind=${box.value}]`)?.classList.toggle(
      "denied",
      !box.checked || box.disabled,
    );
  }
}

/** While a kind that the model saw is pointed at, its tint alone shows. */
function singleOut({ type, target }) {
  const kind = type === "pointerover" && target.closest("[data-kind]")?.dataset.kind;
  for (const tint of findAll("#sighted g"))
    tint.classList.toggle("aside", Boolean(kind) && tint.dataset.kind !== kind);
}

/** A rating's `stage` is null for unsure. With no rating, nothing is chosen. */
export function showRating(rating) {
  for (const radio of form.elements.stage)
    radio.checked = Boolean(rating) && radio.value === String(rating.stage ?? "unsure");
  for (const box of boxes) box.checked = Boolean(rating?.kinds.includes(box.value));
  followStage();
}

function readRating() {
  const said = new FormData(form);
  if (!said.has("stage")) throw new Error(text("needs_stage"));
  const stage = said.get("stage") === "unsure" ? null : Number(said.get("stage"));
  return { stage, kinds: said.getAll("kinds") };
}

/** `keep` gets each rating that is confirmed. */
export function askStage(keep) {
  const answer = reporting(() => keep(readRating()), form);
  form.addEventListener("change", followStage);
  for (const type of ["pointerover", "pointerout"]) form.addEventListener(type, singleOut);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    answer();
  });
  addEventListener("keydown", (event) => {
    const { key, code, target, ctrlKey, metaKey, altKey } = event;
    const elsewhere = target.closest("dialog, select, input") && !target.closest(".staging");
    if (elsewhere || ctrlKey || metaKey || altKey || form.closest("[hidden]")) return;
    // On a French keyboard the digits need Shift.
    const typed = code.match(/^Digit(\d)$/)?.[1] ?? key.toUpperCase();
    const input = findAll(".staging input").find(
      (i) => i.getAttribute("aria-keyshortcuts") === typed,
    );
    const confirms = key === "Enter" && !target.closest("button, a, summary");
    if (!input && !confirms) return;
    event.preventDefault();
    if (mayAnswer()) (input ?? confirm).click();
  });
}
