// Who is rating. Every label and score is stored under a name, so one is asked for once.

import { ask, find, text } from "./page.js";

const button = find("#rater");
let name = button.dataset.name;

async function askName() {
  const answer = await ask(find("#rater-dialog"));
  if (!answer) return false;
  name = answer.rater.trim();
  // biome-ignore lint/suspicious/noDocumentCookie: older Safari and Firefox have no cookieStore
  document.cookie = `rater=${encodeURIComponent(name)}; path=/; max-age=31536000; samesite=strict`;
  button.textContent = text("rating_as", { name });
  return true;
}

/** Give the rater's name, asking for it first if need be. */
export async function rater() {
  if (!name && !(await askName())) throw new Error(text("needs_rater"));
  return name;
}

button.addEventListener("click", async () => (await askName()) && location.reload());
