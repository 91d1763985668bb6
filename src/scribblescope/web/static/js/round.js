// A round's page, or that of free drawings: it follows the photos as they arrive and are read.

import { fetchPart, find, findAll, pause } from "./page.js";
import "./matching.js";
import "./uploads.js";

const TICK_MS = 500;
const IDLE_TICKS = 5;

let refreshes = 0;

/** Bring the page up to date without touching what the user is typing, pressing or has opened. */
async function refresh() {
  const turn = ++refreshes;
  const fresh = await fetchPart("#live").catch(() => null);
  if (!fresh || turn !== refreshes) return;
  const update = (selector) => {
    const [old, part] = [find(selector), find(selector, fresh)];
    const inUse = find("[open], [aria-busy=true], :active", old);
    if (!old.isEqualNode(part) && !inUse) old.replaceWith(part);
  };
  // A page that was just matched stays in the pile, where a slip can be seen and put right.
  for (const card of findAll("#pile > *", fresh)) {
    if (!find(`#${card.id}`)) find("#pile").append(card);
    else for (const part of [".result", ".shot"]) update(`#${card.id} ${part}`);
  }
  find("#whose").hidden = !find("#pile > *");
  const ids = (root) => findAll("#pupils > *", root).map(({ id }) => `#${id}`);
  const pupils = `${ids(document)}` === `${ids(fresh)}` ? ids(fresh) : ["#pupils"];
  for (const part of [...pupils, "#step", "#children", "#pager"]) update(part);
}

// One dialog serves every child: the button that opens it says for whom, and with what value.
addEventListener("click", ({ target }) => {
  const button = target.closest("[data-for]");
  if (!button) return;
  const form = find(`${button.dataset.open} form`);
  form.dataset.api = button.dataset.for;
  find("input", form).value = button.value;
});

const intake = find("[data-upload]");
const sending = () => intake.matches("[aria-busy=true]");

intake.addEventListener("uploaded", () => sending() || refresh());
find("#pile").addEventListener("matched", refresh);

for (let tick = 1; ; tick++) {
  await pause(TICK_MS);
  const due = sending() || find("progress") || tick % IDLE_TICKS === 0;
  if (due && !document.hidden) await refresh();
}
