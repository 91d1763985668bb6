// Saying whose each page is. The cursor moves on only when what was typed fits just one child.

import { complain, element, find, findAll, plainLetters, request, text } from "./page.js";

const OFFERED = 6;

const fold = (words) =>
  plainLetters(words ?? "")
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();
const children = JSON.parse(find("#known").textContent).map((child) => ({
  ...child,
  label: [child.name, child.group_name, child.code].filter(Boolean).join(" · "),
  words: fold(child.name).split(" "),
}));
const pile = find("#pile");
const listed = children.filter((child) => child.listed);
find("#roster").append(...listed.map(({ label }) => new Option(label)));

/** Give the child with that label or code, or else all in whose name each typed word starts one. */
function lookUp(typed) {
  const is = (words) => words.toLowerCase() === typed.toLowerCase();
  const exact = children.find(({ label }) => is(label)) ?? children.find(({ code }) => is(code));
  if (exact) return { sure: exact };
  const starts = fold(typed).split(" ");
  const fits = ({ words }) => starts.every((s) => s && words.some((word) => word.startsWith(s)));
  const own = listed.filter(fits);
  return own.length === 1 ? { sure: own[0] } : { maybe: own.length ? own : children.filter(fits) };
}

async function save(form, child) {
  const input = form.elements.child;
  const before = input.defaultValue;
  input.value = input.defaultValue = child?.label ?? "";
  try {
    await request("PUT", `/api/drawings/${form.dataset.match}/child`, { code: child?.code });
    form.classList.toggle("matched", Boolean(child));
    pile.dispatchEvent(new Event("matched"));
  } catch (error) {
    input.value = input.defaultValue = before; // what was not saved must not look as if it had been
    complain(error, form);
  }
}

/** Save what was typed, and give true; or say why not, and offer the children who may be meant. */
function match(form) {
  const input = form.elements.child;
  const typed = input.value.trim();
  const { sure, maybe } = typed ? lookUp(typed) : {};
  const offers = (maybe ?? []).slice(0, OFFERED).map(({ label }) => {
    const button = Object.assign(element("button", "", label), { type: "button" });
    button.addEventListener("click", () => {
      input.value = label;
      form.requestSubmit();
    });
    return button;
  });
  find(".candidates", form).replaceChildren(...offers);
  const doubt = maybe?.[0]?.listed ? "several_children" : maybe?.length ? "not_listed" : "no_child";
  complain(maybe && { message: text(doubt, { typed }) }, form);
  if (!maybe && typed !== input.defaultValue) save(form, sure);
  return !maybe;
}

const unfilled = (after) => {
  const inputs = findAll("[name=child]", pile);
  return inputs.slice(inputs.indexOf(after) + 1).find((other) => !other.value);
};

pile.addEventListener("submit", (event) => {
  event.preventDefault();
  const input = event.target.elements.child;
  if (!input.defaultValue) input.value ||= input.dataset.suggested ?? "";
  // Moving on must not wait for the server, or fast typing would go astray.
  if (!match(event.target)) return;
  if (unfilled(input)) unfilled(input).focus();
  else input.blur();
});
pile.addEventListener("focusout", ({ target }) => {
  const offering = target.form && find(".candidates > *", target.form);
  if (target.name === "child" && document.hasFocus() && !offering) match(target.form);
});
pile.addEventListener("input", ({ target }) => find(".candidates", target.form).replaceChildren());
// A file that mentions a child is a hint, which the user still has to accept with Enter.
pile.addEventListener("focusin", ({ target }) => {
  if (target.name !== "child") return;
  const stem = fold(target.form.dataset.file.replace(/^.*\/|\.\w+$/g, ""));
  const mentions = (words) =>
    fold(words) === stem ||
    (/\p{L}/u.test(fold(words)) && ` ${stem} `.includes(` ${fold(words)} `));
  const [child, other] = listed.filter(({ code, name }) => mentions(code) || mentions(name));
  if (!stem || !child || other) return;
  target.placeholder = text("suggestion", { name: child.name ?? child.code });
  target.dataset.suggested = child.label;
});

addEventListener("click", (event) => {
  if (!event.target.closest("[data-match-first]")) return;
  event.preventDefault();
  unfilled()?.focus();
});
if (location.hash === "#whose") unfilled()?.focus();
