// The language menu. Its choice is kept in this browser, and overrides the browser's own language.

import { find } from "./page.js";

find("#language")?.addEventListener("change", ({ target }) => {
  const seconds = target.value ? 400 * 86400 : 0;
  // biome-ignore lint/suspicious/noDocumentCookie: older Safari and Firefox have no cookieStore
  document.cookie = `scribblescope-language=${target.value}; path=/; max-age=${seconds}; samesite=lax`;
  location.reload();
});
