// One person's answers to a drawing: a Map from an item's code to yes, no or unsure, in the order
// given. `data.follows` has the scale's rules: by answer and code, the items that go the same way.

import { data } from "./page.js";

export function readTicks({ asked = [], items = [], unsure = [] }) {
  const said = (code) => (unsure.includes(code) ? "unsure" : items.includes(code) ? "yes" : "no");
  return new Map(asked.map((code) => [code, said(code)]));
}

export const having = (answers, said) => [...answers.keys()].filter((c) => answers.get(c) === said);

export function writeTicks(answers) {
  const [items, unsure] = [having(answers, "yes"), having(answers, "unsure")];
  return { asked: [...answers.keys()], items, unsure };
}

/** Give the answers with one more. It takes the place of any that it contradicts. */
export function withAnswer(answers, code, said) {
  const linked = data.follows[said === "yes" ? "yes" : "no"][code];
  const stays = ([other, was]) =>
    other !== code && (!linked.includes(other) || was === said || (was === "no" && said !== "yes"));
  return new Map([...[...answers].filter(stays), [code, said]]);
}

/** Give the answers along with all that follows from them. */
export function settled(answers) {
  const following = [...answers].flatMap(([code, said]) =>
    (data.follows[said]?.[code] ?? []).map((other) => [other, said]),
  );
  return new Map([...following, ...answers]);
}
