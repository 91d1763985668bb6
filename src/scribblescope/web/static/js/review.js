// Reviewing one drawing: the total follows every tick, and every tick is saved as a draft.

import {
  data,
  fetchPart,
  find,
  findAll,
  pause,
  reporting,
  request,
  svgElement,
  text,
} from "./page.js";
import { pinName, rater } from "./rater.js";
import { mayAnswer } from "./steady.js";

const form = find("#review");
const boxes = new Map(findAll("[name=items]", form).map((box) => [box.value, box]));
let saving = Promise.resolve();
let unsaved = 0;
let touched = false;
let leaving = false;

const doubtBox = (code) => find("[name=unsure]", boxes.get(code).closest(".item"));
const ticked = () => [...boxes.keys()].filter((code) => boxes.get(code).checked);

function show(state) {
  const totals = { B: ticked().length, A1: 1, A0: 0, unsure: "?" };
  find("#total").value = totals[form.elements.figure_class.value];
  const className = `tag ${state === "reviewed" ? "good" : "warn"}`;
  const name = state === "draft" && data.replaces ? "changed" : state;
  Object.assign(find("#state"), { className, textContent: text(`review_${name}`) });
  if (find("#discard")) find("#discard").hidden = !["draft", "unsaved"].includes(state);
}

/** Keep the scale's rules: a tick brings the items that it needs, and an untick takes them away. */
function spread(code) {
  const { checked } = boxes.get(code);
  if (checked && doubtBox(code)) doubtBox(code).checked = false;
  const linked = checked
    ? data.needs[code]
    : [...boxes.keys()].filter((other) => data.needs[other].includes(code));
  for (const other of linked.filter((name) => boxes.get(name).checked !== checked)) {
    const row = Object.assign(boxes.get(other), { checked }).closest(".item");
    row.classList.add("follows");
    row.onanimationend = () => row.classList.remove("follows");
    spread(other);
  }
}

/** Requests go out one after another, so that an earlier state never lands on a later one. */
function send(method, url, body) {
  unsaved += 1;
  const signed = async () => request(method, url, { ...body, rater: await rater() });
  saving = saving.then(reporting(signed)).finally(() => unsaved--);
  return saving;
}

function save(done) {
  return send("POST", data.api, {
    figure_class: form.elements.figure_class.value,
    items: ticked(),
    unsure: new FormData(form).getAll("unsure"),
    done,
    revision: data.revision,
    replaces: data.replaces,
  });
}

/** Make the page's last request, once. No tick may follow it, unless it fails. */
async function leave(last) {
  if (leaving) return;
  leaving = true;
  const answer = await last();
  if (answer?.go) location.assign(answer.go);
  else if (answer) location.reload();
  else leaving = false;
}

function showEvidence(code) {
  const circles = (name, attributes) =>
    (data.places[name] ?? []).map(([cx, cy]) => svgElement("circle", { cx, cy, ...attributes }));
  const overview = ticked().flatMap((name) => circles(name, { r: 0.009, class: "faint" }));
  const own = code ? circles(code, { r: 0.07 }) : [];
  find("#evidence")?.replaceChildren(...(code ? own : overview));
  if (!code || !find("#caption")) return;
  const name = find("strong", boxes.get(code).closest(".item")).textContent;
  find("#caption").textContent = text(own.length ? "evidence_here" : "evidence_nowhere", { name });
}

form.addEventListener("change", async ({ target }) => {
  touched = true;
  if (target.name === "unsure" && target.checked) boxes.get(target.value).checked = false;
  if (boxes.has(target.value)) spread(target.value);
  show("unsaved");
  const answer = await save(false);
  if (answer && !unsaved) show(answer.state);
});

form.addEventListener("click", (event) => leaving && event.preventDefault());
form.addEventListener("submit", (event) => {
  event.preventDefault();
  leave(() => save(true));
});
find("#discard")?.addEventListener("click", () => leave(() => send("DELETE", `${data.api}/draft`)));

for (const type of ["pointerover", "focusin"]) {
  form.addEventListener(type, ({ target }) => showEvidence(target.closest(".item")?.dataset.code));
}

addEventListener("keydown", (event) => {
  if (event.target.closest("dialog, [type=radio]") && event.key !== "Enter") return;
  const order = [...boxes.values()];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    order[order.indexOf(document.activeElement) + step]?.focus();
  } else if (event.key.toLowerCase() === "u" && event.target.name === "items") {
    doubtBox(event.target.value)?.click();
  } else if (event.key === "Enter" && !event.target.closest("dialog")) {
    // A stray Enter on a tick box must not sign the review off.
    const confirms = (event.ctrlKey || event.metaKey) && find("[data-answers]");
    if (confirms && mayAnswer()) form.requestSubmit();
    if (event.ctrlKey || event.metaKey || event.target.matches("input")) event.preventDefault();
  }
});
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

pinName();
show(data.state);
showEvidence(null);

// When the model's answer arrives, show it, unless the person has begun without it.
while (data.waiting && !touched) {
  await pause(700);
  const fresh = await fetchPart("#machine").catch(() => null);
  const arrived = fresh && !fresh.isEqualNode(find("#machine"));
  if (arrived && !touched && !find("dialog[open]")) location.reload();
}
