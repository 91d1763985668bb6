// The observer's page: strokes and their classes as they arrive, and correcting them.

import {
  ask,
  complain,
  data,
  element,
  find,
  findAll,
  pause,
  reporting,
  request,
  text,
} from "./page.js";
import { rater } from "./rater.js";
import { Sheet } from "./sheet.js";
import { checkClass, listenForClasses, typed } from "./typing.js";

const api = `/api/drawings/${data.drawing}`;
const list = find("#strokes");
const strokes = new Map();
const sheet = new Sheet(select);
let selected = null;
const inView = new IntersectionObserver(showMovement, { rootMargin: "-80px" });
let detailTimer;
let movementTimer;

function describe(stroke) {
  const tags = [];
  const tag = (kind, label) => tags.push(element("span", `tag ${kind}`, label));
  if (stroke.left_out) tag("", text(stroke.left_out, stroke));
  if (stroke.cancelled) tag("warn", text("cancelled"));
  if (stroke.unsure) tag("warn", text("unsure"));
  if (stroke.author_kind === "rater") tag("good", stroke.author);
  if (stroke.author_kind === "settled") tag("good", text("settled", stroke));
  if (stroke.author_kind === "prompt") tag("", text("prompted"));
  const sureness = stroke.confidence === null ? "" : `${Math.floor(stroke.confidence * 100)}%`;
  const name = data.classes[stroke.class_id] ?? text("unclassified");
  return [
    element("span", "number", stroke.number),
    element("span", "what", element("span", "name", name), ...tags),
    element("span", "quiet", sureness),
  ];
}

function apply({ strokes: changed, counts, canvas }) {
  for (const stroke of changed) {
    const row = strokes.get(stroke.number)?.row ?? list.appendChild(element("li", ""));
    Object.assign(row, { id: `stroke-${stroke.number}`, role: "option" });
    row.classList.toggle("left-out", Boolean(stroke.left_out));
    row.onclick = () => select(stroke.number);
    row.replaceChildren(...describe(stroke));
    strokes.set(stroke.number, { ...stroke, row });
    sheet.show(stroke);
  }
  const byClass = new Map(counts.map((count) => [count.class_id, count]));
  for (const button of findAll("[data-class]")) {
    const count = byClass.get(Number(button.dataset.class));
    find(".count", button).textContent = count?.strokes ?? "";
    find(".doubt", button).textContent = count?.unsure ? text("of_them_unsure", count) : "";
  }
  const count = [...strokes.values()].filter((stroke) => !stroke.left_out).length;
  find("#total").textContent = text("strokes_counted", { count });
  find("#no-strokes").hidden = strokes.size > 0;
  sheet.fit(canvas);
  if (changed.length) refreshMovement();
}

/** Measuring a full page is slow, so it is done only while its panel is in view. */
function refreshMovement() {
  find("#movement").classList.add("stale");
  inView.disconnect();
  clearTimeout(movementTimer);
  movementTimer = setTimeout(() => inView.observe(find("#panels")), 500);
}

async function showMovement([{ isIntersecting }]) {
  if (!isIntersecting) return;
  inView.disconnect();
  const answer = await request("GET", `${api}/movement`).catch(() => null);
  if (!answer) return;
  find("#movement").innerHTML = answer.html;
  find("#movement").classList.remove("stale");
}

function select(number) {
  const stroke = strokes.get(number);
  if (!stroke) return;
  strokes.get(selected)?.row.removeAttribute("aria-selected");
  selected = number;
  stroke.row.setAttribute("aria-selected", "true");
  list.setAttribute("aria-activedescendant", stroke.row.id);
  const { offsetTop, offsetHeight } = stroke.row;
  const lowest = offsetTop + offsetHeight - list.clientHeight;
  list.scrollTop = Math.min(Math.max(list.scrollTop, lowest), offsetTop);
  for (const button of findAll("[data-class]")) {
    button.setAttribute("aria-pressed", Number(button.dataset.class) === stroke.class_id);
  }
  find("#exclude").textContent = text(stroke.left_out ? "count_stroke" : "exclude_stroke");
  find("#exclude").hidden = false;
  sheet.highlight(stroke);
  // Measuring waits for a lull, so that it never delays the next stroke's class.
  find("#detail").classList.add("stale");
  clearTimeout(detailTimer);
  detailTimer = setTimeout(showDetail, 350, stroke);
}

async function showDetail(stroke) {
  const detail = await request("GET", `${api}/strokes/${stroke.number}`).catch(() => null);
  if (!detail || stroke.number !== selected) return;
  // The server's templates have escaped all that users wrote.
  find("#detail").innerHTML = detail.html;
  find("#detail").classList.remove("stale");
  sheet.markCuts(stroke, detail.cuts);
}

/** Give the selected stroke a class, and move on at once so that fast typing is not lost. */
const label = reporting(async (classId, advance) => {
  const number = selected;
  if (number === null) return;
  checkClass(classId);
  const name = await rater();
  list.focus({ preventScroll: true });
  if (advance) select(number + 1);
  apply(
    await request("POST", `${api}/strokes/${number}/labels`, { rater: name, class_id: classId }),
  );
  select(selected);
});

const exclude = reporting(async () => {
  const number = selected;
  if (number === null) return;
  const answer = strokes.get(number).left_out ? {} : await ask(find("#exclude-stroke"));
  if (!answer) return;
  apply(await request("PUT", `${api}/strokes/${number}/exclusion`, answer));
  select(selected);
});

function onKey(key, onControl) {
  if (key === "arrowdown") select(selected + 1);
  else if (key === "arrowup") select(selected - 1);
  else if (key === "x") exclude();
  else if (key === " " && !onControl) sheet.togglePlay();
  else if (key === "enter" && !onControl) label(strokes.get(selected)?.class_id, true);
  else return false;
  return true;
}

/** Keep one request open, which the server answers as soon as a stroke is saved. */
async function follow() {
  let after = -1;
  let failed = false;
  for (;;) {
    try {
      const changes = await request("GET", `${api}/strokes?after=${after}`);
      if (changes.go) return location.replace(changes.go + location.search);
      const [first, following] = [after < 0, (selected ?? 0) === strokes.size && !typed];
      apply(changes);
      if (first) select(1);
      else if (changes.strokes.length && (following || !touched)) select(strokes.size);
      after = changes.latest;
      if (failed) complain(null);
      failed = false;
    } catch (error) {
      complain(error);
      failed = true;
      if (error.status === 404) return;
      await pause(1000);
    }
    // Browsers allow a site six connections, so hidden tabs must give theirs up.
    while (document.hidden) await pause(300);
  }
}

let touched = false;
for (const kind of ["pointerdown", "keydown"]) {
  addEventListener(
    kind,
    () => {
      touched = true;
    },
    { once: true },
  );
}
listenForClasses((classId) => label(classId, true), onKey);
find("#exclude").addEventListener("click", () => exclude());
for (const button of findAll("[data-class]")) {
  button.addEventListener("click", () => label(Number(button.dataset.class), false));
}
follow();
