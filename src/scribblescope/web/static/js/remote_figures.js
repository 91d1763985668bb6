// Rating figures from a file.

import { openItems, showState } from "./items.js";
import { find } from "./page.js";
import { goThrough, keepAnswer, keepDraft } from "./remote.js";

goThrough(({ picture }, answer, draft) => {
  function save(rating) {
    keepDraft(rating);
    showState(answer ? "changed" : "draft");
    return {};
  }
  find("#whole img").src = picture;
  showState(draft ? (answer ? "changed" : "draft") : answer ? "reviewed" : "new");
  openItems(draft ?? answer ?? {}, { save, confirm: keepAnswer });
});
