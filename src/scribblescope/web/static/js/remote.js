// Going through a sample that came as one file. The answers stay in this browser until saved.

import { data, find, saveFile, text } from "./page.js";
import { awaitGlance } from "./steady.js";

const { cases } = data;
let rater = "";
let kept = { answers: {}, drafts: {} }; // by tag
let at = 0;
let atRisk = false; // there are answers that closing the page would lose
let showCase;

const shelf = () => `scribblescope ${data.sample} ${rater.toLowerCase()}`;
const isRated = ({ tag }) => tag in kept.answers;

/** A browser may refuse its storage to a file, or have none left. */
function withStorage(use) {
  try {
    use(localStorage);
    return true;
  } catch {
    find("#unkept").hidden = false;
    return false;
  }
}

function keep() {
  atRisk = !withStorage((storage) => storage.setItem(shelf(), JSON.stringify(kept)));
}

function goTo(place) {
  at = place;
  const done = cases.filter(isRated).length;
  find("#place").textContent = text("place", { place: at + 1, size: cases.length, done });
  find("#previous").disabled = at === 0;
  find("#next").disabled = at === cases.length - 1;
  find("#finished").hidden = done < cases.length;
  find("#save").classList.toggle("primary", done === cases.length);
  find("#save").disabled = !done;
  document.activeElement.blur();
  awaitGlance();
  showCase(cases[at], kept.answers[cases[at].tag], kept.drafts[cases[at].tag]);
}

/** Go to the first case from `place` on that has no answer, round the end. With none, stay. */
function goToUnrated(place) {
  const onward = cases.map((_, step) => (place + step) % cases.length);
  goTo(onward.find((other) => !isRated(cases[other])) ?? at);
}

export function keepDraft(draft) {
  kept.drafts[cases[at].tag] = draft;
  keep();
}

export function keepAnswer(answer) {
  if (!rater) return;
  kept.answers[cases[at].tag] = answer;
  keepDraft(undefined);
  goToUnrated(at);
}

/** `show` gets each case, with the rater's answer to it and their draft, if they have either. */
export function goThrough(show) {
  showCase = show;
}

find("#welcome").addEventListener("submit", (event) => {
  event.preventDefault();
  rater = event.target.elements.rater.value.trim();
  withStorage((storage) => {
    kept = JSON.parse(storage.getItem(shelf())) ?? kept;
  });
  find("#work h1").textContent = text("rating_as", { name: rater });
  find("#welcome").hidden = true;
  find("#work").hidden = false;
  goToUnrated(0);
});
find("#previous").addEventListener("click", () => goTo(at - 1));
find("#next").addEventListener("click", () => goTo(at + 1));
find("#save").addEventListener("click", () => {
  const { format, sample } = data;
  const file = { format, sample, rater, saved: new Date(), answers: kept.answers };
  saveFile(`ratings-${rater}.json`, new Blob([JSON.stringify(file)], { type: "application/json" }));
  atRisk = false;
});
addEventListener("beforeunload", (event) => atRisk && event.preventDefault());
