// Who is rating. Every answer is sent with the name that this tab shows, whatever other tabs do.

import { ask, find, text } from "./page.js";
import "./steady.js";

const button = find("#rater");
const address = new URL(location.href);
let name = button.dataset.name;
let pinned = address.searchParams.has("rater");

/** Tabs share one cookie, so each puts its own name there before it asks for a page. */
function claim() {
  if (!name && !address.searchParams.has("rater")) return;
  // biome-ignore lint/suspicious/noDocumentCookie: older Safari and Firefox have no cookieStore
  document.cookie = `rater=${encodeURIComponent(name)}; path=/; max-age=31536000; samesite=strict`;
}

/** Keep the name in the address, for a page that differs with who is looking. */
export function pinName() {
  pinned = true;
  if (!name) return;
  address.searchParams.set("rater", name);
  history.replaceState(null, "", address);
}

async function askName() {
  const answer = await ask(find("#rater-dialog"));
  if (!answer) return false;
  name = answer.rater.trim();
  claim();
  if (pinned) pinName();
  button.textContent = text("rating_as", { name });
  return true;
}

/** Give the rater's name, asking for it first if need be. */
export async function rater() {
  if (!name && !(await askName())) throw new Error(text("needs_rater"));
  return name;
}

claim();
for (const type of ["pointerdown", "keydown", "beforeunload"]) addEventListener(type, claim, true);
button.addEventListener("click", async () => (await askName()) && location.reload());
