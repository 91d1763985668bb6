// The pile of pages: follows the scoring's progress, and matches pages to children.

import { ask, fetchPart, find, findAll, pause, reporting, request, text } from "./page.js";
import "./uploads.js";

const fold = (words) =>
  words
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();
const roster = findAll("#roster option").map(({ value, textContent }) => ({
  code: value,
  name: textContent,
}));
const only = (children) => (children.length === 1 ? children[0] : null);
let refreshes = 0;

/** Bring the pile up to date without touching what the user is typing. */
async function refresh() {
  const turn = ++refreshes;
  const fresh = await fetchPart("#queue").catch(() => null);
  if (!fresh || turn !== refreshes) return;
  const update = (selector) => {
    const [old, part] = [find(selector), find(selector, fresh)];
    if (!old.isEqualNode(part)) old.replaceWith(part);
  };
  for (const card of findAll(".pages > *", fresh)) {
    if (!find(`#${card.id}`)) find(".pages").append(card);
    else for (const part of [".result", ".shot"]) update(`#${card.id} ${part}`);
  }
  for (const part of ["#summary", "#pager"]) update(part);
}

/** Find the child meant: by code, or by the start of a word in just one child's name. */
function lookUp(typed) {
  const named = roster.filter(({ name }) => ` ${fold(name)}`.includes(` ${fold(typed)}`));
  const coded = roster.find(({ code }) => code.toLowerCase() === typed.toLowerCase());
  if (!coded && fold(typed) && named.length > 1)
    throw new Error(text("several_children", { typed }));
  return coded ?? (fold(typed) ? only(named) : null);
}

async function addChild(code) {
  find("#new-code form").reset();
  find("#new-code [name=code]").value = code;
  const child = await ask(find("#new-code"));
  if (!child) return null;
  await request("POST", "/api/children", child);
  roster.push(child);
  find("#roster").append(new Option(child.name, child.code));
  return child;
}

async function match(form) {
  const input = form.elements.code;
  const typed = input.value.trim();
  if (typed === input.defaultValue || form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  try {
    const child = typed ? (lookUp(typed) ?? (await addChild(typed))) : { code: "" };
    if (!child) return;
    await request("PUT", `/api/drawings/${form.dataset.match}/child`, { code: child.code });
    input.value = input.defaultValue = child.code;
    refresh();
  } finally {
    form.ariaBusy = "false";
    // A code that was not saved must not look as if it had been.
    input.value = input.defaultValue;
  }
}

const pile = find(".pages");
pile.addEventListener("submit", (event) => {
  event.preventDefault();
  const inputs = findAll("[name=code]", pile);
  const input = event.target.elements.code;
  if (!input.defaultValue) input.value ||= input.dataset.suggested ?? "";
  const following = inputs.slice(inputs.indexOf(input) + 1).find((other) => !other.value);
  // Moving on is what saves the match, and it must not wait, or fast typing would go astray.
  if (following) following.focus();
  else input.blur();
});
pile.addEventListener("focusout", ({ target }) => {
  if (target.name === "code" && document.hasFocus()) reporting(match, target.form)(target.form);
});
// A file named after a child is a hint, which the user still has to accept with Enter.
pile.addEventListener("focusin", ({ target }) => {
  if (target.name !== "code") return;
  const file = ` ${fold(target.form.dataset.file.replace(/\.\w+$/, ""))} `;
  const mentions = (words) => /\p{L}/u.test(words) && file.includes(` ${fold(words)} `);
  const child = only(roster.filter(({ code, name }) => mentions(code) || mentions(name)));
  if (child)
    Object.assign(target, { placeholder: text("suggestion", child) }).dataset.suggested =
      child.code;
});

find("[data-upload]").addEventListener("uploaded", refresh);

for (;;) {
  const busy = find("progress, [data-upload][aria-busy=true]");
  await pause(busy ? 800 : 2500);
  if (!document.hidden) await refresh();
}
