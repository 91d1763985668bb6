// The observer's page: strokes and their classes as they arrive, and correcting them.

import {
  ask,
  data,
  element,
  fetchPart,
  find,
  findAll,
  pause,
  percent,
  reporting,
  request,
  text,
} from "./page.js";
import { rater } from "./rater.js";
import { Sheet } from "./sheet.js";
import { checkClass, listenForClasses, typed } from "./typing.js";

const PATIENCE_MS = 20000; // twice as long as the server waits for news
const STANDING = ["left_out", "reason", "label_id", "class_id", "unsure", "author"];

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
  const sureness =
    stroke.confidence === null ? "" : percent(Math.floor(stroke.confidence * 100) / 100);
  const name = data.classes[stroke.class_id] ?? text("unclassified");
  return [
    element("span", "number", stroke.number),
    element("span", "what", element("span", "name", name), ...tags),
    element("span", "quiet", sureness),
  ];
}

function apply({ strokes: changed, counts, canvas }) {
  let differs = false;
  for (const news of changed) {
    // A stroke that is known already may come without its samples.
    const before = strokes.get(news.number);
    if (before && STANDING.every((key) => before[key] === news[key])) continue;
    differs = true;
    const stroke = { ...before, ...news };
    const row = before?.row ?? list.appendChild(element("li", ""));
    row.id = `stroke-${stroke.number}`;
    row.setAttribute("role", "option");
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
  if (differs) refreshMovement();
  return differs;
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

/** Give the number of the nearest counted stroke past this one: a palm is never chosen unasked. */
function nextCounted(number, step) {
  let next = number + step;
  while (strokes.get(next)?.left_out) next += step;
  return strokes.has(next) ? next : null;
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
  if (advance) select(nextCounted(number, 1));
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

/** Show what has changed. The choice moves to a new stroke only if no one is working on another. */
function catchUp(changes, first) {
  const last = () => nextCounted(strokes.size + 1, -1);
  const [wasLast, wasCounted] = [last(), !strokes.get(selected)?.left_out];
  const following = !touched || selected === null || (selected === wasLast && !typed);
  if (!apply(changes)) return;
  const provedPalm = wasCounted && strokes.get(selected)?.left_out === "palm";
  if (first) select(nextCounted(0, 1));
  else if (provedPalm) select((following ? last() : nextCounted(selected, -1)) ?? unselect());
  else select(following && last() > wasLast ? last() : selected);
}

function unselect() {
  strokes.get(selected).row.removeAttribute("aria-selected");
  selected = null;
  find("#exclude").hidden = true;
  find("#detail").replaceChildren();
  sheet.highlight({ x: [], y: [] });
}

/** Keep one request open, which the server answers as soon as the drawing differs from this. */
async function follow() {
  const stale = find("#stale");
  const known = { after: -1, heading: data.heading };
  for (;;) {
    try {
      const changes = await request(
        "GET",
        `${api}/strokes?${new URLSearchParams(known)}`,
        undefined,
        {
          timeout: PATIENCE_MS,
        },
      );
      if (changes.following && changes.following !== data.following)
        return location.replace(`/drawings/${changes.following}${location.search}`);
      const restored = changes.uid !== data.uid || changes.latest < known.after;
      if (restored) return location.reload();
      catchUp(changes, known.after < 0);
      Object.assign(known, { after: changes.latest, answers: changes.answers });
      if (changes.heading !== known.heading) find("#about").replaceWith(await fetchPart("#about"));
      known.heading = changes.heading;
      stale.hidden = true;
    } catch (error) {
      const deleted = error.status === 404;
      stale.textContent = deleted ? error.message : text("out_of_date", { cause: error.message });
      stale.hidden = false;
      find("#about [role=status]")?.remove();
      if (deleted) return;
      known.heading = -1; // which is answered at once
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
