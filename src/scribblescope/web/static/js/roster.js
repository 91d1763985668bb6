// Importing a roster: show how the file was read, ask about its dates if need be, then save.

import { find, reporting, request } from "./page.js";

const form = find("#roster");
const preview = find("#roster-preview");

const choices = () => Object.fromEntries(new FormData(form));

function send(fields, save) {
  const [file] = find("[type=file]", form).files;
  const query = new URLSearchParams({ ...fields, name: file.name, save });
  return request("POST", `/api/roster?${query}`, file);
}

const show = reporting(async (event) => {
  const submit = find("[type=submit]", form);
  submit.disabled = true;
  const another = event.target.type === "file";
  const fields = another ? {} : choices();
  preview.replaceChildren();
  if (another) find("#roster-question").replaceChildren();
  if (!find("[type=file]", form).files.length) return;
  // The server's templates have escaped all that the file holds.
  const answer = await send(fields, false);
  if (answer.question) find("#roster-question").innerHTML = answer.question;
  else preview.innerHTML = answer.preview;
  submit.disabled = !answer.preview;
}, form);

const save = reporting(async () => {
  await send(choices(), true);
  location.assign("/");
}, form);

form.addEventListener("change", show);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  save();
});
