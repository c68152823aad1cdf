/** The open preposition's senses, and the chips that stand for a tag. */

import { element, pageData } from "./dom.js";

export const { senses, marks } = pageData("senses") ?? { senses: [], marks: {} };

export const NO_TAG = { senses: [], mark: "" };

export function sameTag(one, other) {
  return one.mark === other.mark && one.senses.join(" ") === other.senses.join(" ");
}

export function chips(tag) {
  if (tag.mark) return [element("span", { className: "chip hue-mark" }, tag.mark)];
  return tag.senses.map((label) => {
    const { hue = "mark", definition = "" } = senses.find((sense) => sense.label === label) ?? {};
    return element("span", { className: `chip hue-${hue}`, title: definition }, label);
  });
}
