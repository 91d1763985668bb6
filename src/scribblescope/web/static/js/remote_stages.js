// Rating free drawings from a file.

import { find } from "./page.js";
import { goThrough, keepAnswer } from "./remote.js";
import { askStage, showRating } from "./stage_form.js";

goThrough(({ picture }, answer) => {
  find("#staged").src = picture;
  showRating(answer);
});
askStage(keepAnswer);
