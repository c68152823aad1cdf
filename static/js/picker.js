/** The dialog in which a sense or a mark is chosen. */

import { element } from "./dom.js";
import { NO_TAG, chips, marks, senses } from "./senses.js";

const OPTIONS = [
  ...senses.map(({ label, definition }) => ({ name: label, text: definition, tag: { senses: [label], mark: "" } })),
  ...Object.entries(marks).map(([mark, text]) => ({ name: mark, text, tag: { senses: [], mark } })),
  { name: "", text: "Take the tag off", tag: NO_TAG },
];

/** Those whose label starts with what was typed, then those with the words in their definition. */
function matching(options, typed) {
  const words = typed.toLowerCase().split(/\s+/).filter(Boolean);
  const byName = options.filter(({ name }) => name.toLowerCase().startsWith(words.join(" ")));
  const byText = options.filter(({ text }) => words.every((word) => text.toLowerCase().includes(word)));
  return [...new Set([...byName, ...byText])];
}

/** Resolves to the tag chosen, or to null. `effect` says beside each option what it would do. */
export function pick(title, { effect = () => "", removable = true } = {}) {
  const dialog = document.getElementById("picker");
  const [input, list] = [dialog.querySelector("input"), dialog.querySelector("ul")];
  const options = OPTIONS.filter(({ tag }) => removable || tag !== NO_TAG);
  let shown, active, chosen;

  function choose(option) {
    chosen = option?.tag;
    if (chosen) dialog.close();
  }

  function activate(position) {
    active = Math.max(0, Math.min(position, shown.length - 1));
    [...list.children].forEach((item, index) => (item.ariaSelected = index === active));
    input.setAttribute("aria-activedescendant", list.children[active]?.id ?? "");
    list.children[active]?.scrollIntoView({ block: "nearest" });
  }

  function fill() {
    shown = matching(options, input.value);
    const items = shown.map((option, index) =>
      element(
        "li",
        { id: `option-${index}`, role: "option", onclick: () => choose(option) },
        element("span", {}, ...chips(option.tag)),
        element("span", { className: "definition" }, option.text),
        element("span", { className: "hint" }, effect(option.tag)),
      ),
    );
    list.replaceChildren(...items);
    activate(0);
  }

  dialog.querySelector("h2").textContent = title;
  input.value = "";
  input.oninput = fill;
  input.onkeydown = (event) => {
    if (event.key === "Enter") choose(shown[active]);
    else if (event.key === "ArrowDown") activate(active + 1);
    else if (event.key === "ArrowUp") activate(active - 1);
    else return;
    event.preventDefault();
  };
  dialog.showModal();
  fill();
  return new Promise((resolve) => (dialog.onclose = () => resolve(chosen ?? null)));
}
