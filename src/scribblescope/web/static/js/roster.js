// Importing a roster: show how the file was read, take corrections, then save.

import { Preview } from "./choices.js";
import { find, reporting, request } from "./page.js";

const form = find("#roster");
const preview = new Preview(form, find("#roster-preview"));
let held; // a copy of the file, so that what is saved is what was shown

async function take(input) {
  const [file] = input.files;
  preview.clear();
  preview.forget();
  held = new Blob([await file.arrayBuffer()]);
  find(".drop small", form).textContent = file.name;
  input.value = ""; // or choosing it again, once corrected, would count as no change
}

const change = reporting(async ({ target }) => {
  if (target.type !== "file") preview.note(target);
  else if (target.files.length) await take(target);
  if (held) await preview.show("/api/roster", held);
}, form);

const save = reporting(async () => {
  const answer = await request("POST", `/api/roster?${preview.query({ save: true })}`, held);
  location.assign(answer.go);
}, form);

form.addEventListener("change", change);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  save();
});

if (location.hash === "#import-roster") find(location.hash).showModal();
