/** The keyboard of the tagging screens. Each key names a command of `commands.js`. */

import { element } from "./dom.js";

const KEYS = [
  ["down", ["ArrowDown", "j"], "Next line"],
  ["up", ["ArrowUp", "k"], "Previous line"],
  ["pageDown", ["PageDown"], "A screen further"],
  ["pageUp", ["PageUp"], "A screen back"],
  ["first", ["Home"], "The first line"],
  ["last", ["End"], "As far down as has been fetched"],
  ["toggle", [" ", "x"], "Select the line, or let it go"],
  ["extendDown", ["Shift+ArrowDown", "J"], "Select a range downwards"],
  ["extendUp", ["Shift+ArrowUp", "K"], "Select a range upwards"],
  ["selectAll", ["A"], "Select every line"],
  ["deselect", ["Escape"], "Select none"],
  ["digit", ["1…0"], "Tag with the sense that has the digit, and go on"],
  ["digit", ["Shift+1…0"], "Add that sense as an alternative, or take it away"],
  ["pick", ["t"], "Tag by label, or by a word of the definition"],
  ["accept", ["Enter", "a"], "Accept the suggestion"],
  ["runnerUp", ["r"], "Take the runner-up"],
  ["skip", ["s"], "Skip"],
  ["untag", ["Backspace", "Delete"], "Take the tag off"],
  ["exploit", ["e"], "Exploitation: figurative, anomalous argument, unusual syntax, none"],
  ["flag", ["f"], "Flag for discussion"],
  ["note", ["n"], "Write a note"],
  ["inspect", ["c"], "Context, source, corrections and history"],
  ["undo", ["u", "Ctrl+z"], "Undo"],
  ["redo", ["U", "Ctrl+Z", "Ctrl+y"], "Redo"],
  ["suggestions", ["h"], "Hide or show suggestions"],
  ["search", ["/"], "Search"],
  ["help", ["?"], "This list"],
];
const COMMANDS = new Map(KEYS.flatMap(([command, keys]) => keys.map((key) => [key, command])));
const SIGNS = { ArrowDown: "↓", ArrowUp: "↑", " ": "Space", Escape: "Esc" };
const TYPED_IN = "dialog, textarea, select, input:not([type=checkbox], [type=radio])";
// These keys press a button and move among radio buttons, when one of those has the focus.
const NATIVE = ["Enter", " ", "ArrowDown", "ArrowUp"];

function nameOf({ key, ctrlKey, metaKey, shiftKey }) {
  return (ctrlKey || metaKey ? "Ctrl+" : "") + (shiftKey && key.length > 1 ? "Shift+" : "") + key;
}

export function listen(run) {
  document.addEventListener("keydown", (event) => {
    const { target } = event;
    if (event.key === "Escape" && target.matches(".panes select")) return run("focus");
    if (event.defaultPrevented || event.altKey || target.closest(TYPED_IN)) return;
    if (NATIVE.includes(event.key) && target.closest("a, button, summary, input")) return;
    // By the key's place, since Shift changes what it types; unless that is a command of its own.
    const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1];
    const name = nameOf(event);
    const isDigit = digit && !name.startsWith("Ctrl+") && event.key.length === 1 && !["/", "?"].includes(name);
    if (isDigit) run("digit", digit, event.shiftKey);
    else if (COMMANDS.has(name)) run(COMMANDS.get(name));
    else return;
    event.preventDefault();
  });
}

export function showKeys() {
  const dialog = document.getElementById("keys");
  const key = (name) => element("kbd", {}, name.split("+").map((part) => SIGNS[part] ?? part).join(" "));
  const rows = KEYS.flatMap(([, keys, text]) => [element("dt", {}, ...keys.map(key)), element("dd", {}, text)]);
  dialog.querySelector("dl").replaceChildren(...rows);
  dialog.showModal();
}
