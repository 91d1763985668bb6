// Asking Goodenough's items one at a time, with the list of them all one key away.

import { closeIn } from "./closeup.js";
import { data, find, findAll, text } from "./page.js";
import { GLANCE_MS, mayAnswer } from "./steady.js";
import { having, readTicks, settled, withAnswer, writeTicks } from "./ticks.js";

const ANSWER_KEYS = { arrowleft: "no", arrowright: "yes", u: "unsure" };
const MOVES = { arrowup: -1, arrowdown: 1 };

const form = find("#review");
const rows = new Map(findAll(".item", form).map((row) => [row.dataset.code, row]));
const codes = [...rows.keys()];

let keeper; // whoever keeps the answers: see `openItems`
let now; // figureClass, answers, and the server's outlook if a model guides the questions
let earlier = []; // what Back returns to
let chosen = null; // the step or item that the person went to, in place of the next one
let everything = false;
let listed = false;
let shownAt = 0;

const isBusy = () => form.getAttribute("aria-busy") === "true";
const place = () => (form.dataset.step === "class" ? "class" : form.dataset.code);
const press = (button, pressed) => button.setAttribute("aria-pressed", pressed);

function nextCode(known) {
  if (now.figureClass !== "B") return null;
  return now.outlook && !everything ? now.outlook.question : codes.find((c) => !known.has(c));
}

function show() {
  const known = settled(now.answers);
  const person = now.figureClass === "B";
  const code = rows.has(chosen) ? chosen : nextCode(known);
  const asksClass = !now.figureClass || chosen === "class";
  const step = asksClass ? "class" : (listed ? nextCode(known) : code) ? "item" : "total";
  Object.assign(form.dataset, { step, code: (!asksClass && code) || "" });
  find("#ask-class").hidden = step !== "class";
  find("#ask-item").hidden = step !== "item" || listed;
  find("#ask-total").hidden = step !== "total";
  find("#items").hidden = !listed || asksClass || !person;
  find("#list").hidden = find("#reclass").hidden = asksClass || !person;
  find("#back").hidden = asksClass;
  press(find("#list"), listed);
  for (const button of findAll("[data-figure-class]"))
    press(button, button.dataset.figureClass === now.figureClass);
  showTotal(known, person);
  showRows(known);
  if (code) showQuestion(code, known.get(code));
  closeIn(data.closeUps?.[form.dataset.code]);
  shownAt = performance.now();
}

function showTotal(known, person) {
  const passed = now.outlook?.passed ?? having(known, "yes");
  const count = { B: passed.length, A1: 1, A0: 0 }[now.figureClass];
  const [checked, all] = [known.size, codes.length];
  find("#total").value = count ?? "?";
  const counted = person && !now.outlook?.uncounted;
  find("#checked").textContent = counted ? text("review_checked", { checked, all }) : "";
  find("#ask-total h2").textContent = text(count === undefined ? "unsure" : "points", { count });
  find("#ask-rest").hidden = !person || checked === all;
  const rest = now.outlook?.uncounted ? "review_uncounted" : "review_sure";
  find("#ask-total p").textContent = person
    ? text(checked === all ? "review_complete" : rest)
    : (find("[data-figure-class][aria-pressed=true] span")?.textContent ?? "");
}

function showRows(known) {
  for (const [code, row] of rows) {
    const guess = now.outlook && (now.outlook.passed.includes(code) ? "yes" : "no");
    row.classList.toggle("current", code === form.dataset.code);
    row.classList.toggle("known", known.has(code));
    for (const button of findAll("[data-answer]", row)) {
      press(button, button.dataset.answer === known.get(code));
      button.classList.toggle("guess", !known.has(code) && button.dataset.answer === guess);
    }
  }
}

function showQuestion(code, said) {
  find("#ask-item .about").replaceWith(find(".about", rows.get(code)).cloneNode(true));
  for (const button of findAll("#ask-item [data-answer]")) {
    find("use", button)?.setAttribute("href", `#${button.dataset.answer}-${code}`);
    press(button, button.dataset.answer === said);
  }
}

const written = (state) => ({ figure_class: state.figureClass, ...writeTicks(state.answers) });

/** Nothing is taken while the keeper is busy, since it would be for a question not yet on show. */
async function whileBusy(act) {
  if (isBusy()) return;
  form.setAttribute("aria-busy", true);
  const stays = await act();
  form.setAttribute("aria-busy", stays === false);
}

/** Move to a new state once it is kept. If it cannot be, the question stays as it was. */
function change(changes, then, history = [...earlier, { state: now, at: place() }]) {
  return whileBusy(async () => {
    const state = { ...now, ...changes };
    const kept = await keeper.save(written(state));
    if (!kept) return;
    [now, chosen, earlier] = [{ ...state, outlook: kept.outlook }, then, history];
    show();
  });
}

function answer(code, said, then = listed ? code : null) {
  return change({ answers: withAnswer(now.answers, code, said) }, then);
}

function goTo(where) {
  chosen = where;
  show();
  if (listed) rows.get(form.dataset.code)?.scrollIntoView({ block: "nearest" });
}

/** After a reload the history is gone, and the last answer is taken back instead. */
function goBack() {
  const { state, at } = earlier[earlier.length - 1] ?? {};
  const answers = [...now.answers];
  if (state?.figureClass) change(state, at, earlier.slice(0, -1));
  else if (state || !answers.length || now.figureClass !== "B") goTo("class");
  else change({ answers: new Map(answers.slice(0, -1)) }, answers.pop()[0], []);
}

const actions = {
  "[data-answer]": (button) =>
    answer(button.closest("[data-code]").dataset.code, button.dataset.answer),
  "[data-figure-class]": (button) => change({ figureClass: button.dataset.figureClass }, null),
  ".item": (row) => goTo(row.dataset.code),
  "#back": goBack,
  "#reclass": () => goTo("class"),
  "#list": () => {
    listed = !listed;
    goTo(null);
  },
  "#ask-rest": () => {
    everything = true;
    goTo(null);
  },
};

form.addEventListener("click", (event) => {
  const doubled = event.detail > 1 && performance.now() - shownAt < GLANCE_MS;
  if (doubled || isBusy()) return event.preventDefault();
  const found = Object.keys(actions).find((selector) => event.target.closest(selector));
  if (found) actions[found](event.target.closest(found));
  if (event.detail) document.activeElement.blur(); // so that Enter confirms, and repeats nothing
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (form.dataset.step === "total") whileBusy(async () => !(await keeper.confirm(written(now))));
});

/** Act on a key, and say whether it was one of ours. */
function useKey(key, repeated) {
  const { code } = form.dataset;
  const below = (by) => codes[codes.indexOf(code) + by] ?? code;
  const isShown = (button) => button.offsetParent;
  if (listed && MOVES[key]) {
    if (!isBusy() && !find("#items").hidden) goTo(code ? below(MOVES[key]) : codes[0]);
    return true;
  }
  const answering = code && find(`[data-answer=${ANSWER_KEYS[key]}]:enabled`, rows.get(code));
  const button = findAll("[data-keys]").find((one) => one.dataset.keys === key && isShown(one));
  if (!repeated && mayAnswer()) {
    if (answering)
      answer(code, ANSWER_KEYS[key], listed ? below(1) : null).then(() => goTo(chosen));
    else button?.click();
  }
  return Boolean(answering || button);
}

addEventListener("keydown", (event) => {
  const { key, target, ctrlKey, metaKey, altKey } = event;
  const itsOwn =
    key === "Enter" ? "dialog, input, button, a, summary" : "dialog, select, [type=text]";
  if (ctrlKey || metaKey || altKey || target.closest(itsOwn) || !form.offsetParent) return;
  // Some keyboards need Shift for a digit.
  const name = event.code.match(/^Digit(\d)$/)?.[1] ?? key.toLowerCase();
  if (useKey(name, event.repeat)) event.preventDefault();
});

/** Say how the answers stand: new, draft, changed, reviewed or unsure. */
export function showState(name) {
  const className = `tag ${name === "reviewed" ? "good" : "warn"}`;
  Object.assign(find("#state"), { className, textContent: text(`review_${name}`) });
}

/**
 * Ask about a drawing, from the `rating` so far. With no `outlook`, or with `all`, every item is
 * asked. `save` gets each change, and gives `{ outlook }`, or nothing if it failed. `confirm` gets
 * the finished rating, and says whether the page is being left.
 */
export function openItems(rating, { outlook, all = false, save, confirm }) {
  keeper = { save, confirm };
  now = { figureClass: rating.figure_class, answers: readTicks(rating), outlook };
  [earlier, chosen, everything, listed] = [[], null, all, false];
  show();
}
