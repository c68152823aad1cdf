/** One message at a time at the foot of the window, perhaps with something to do about it. */

import { element } from "./dom.js";

const SECONDS = 12;

export function toast(text, actions = {}, kind = "") {
  const shown = element("div", { className: `toast ${kind}` }, element("span", {}, text));
  for (const [name, act] of Object.entries({ ...actions, "✕": () => {} })) {
    const onclick = () => {
      shown.remove();
      act();
    };
    shown.append(element("button", { className: "quiet", onclick, ariaLabel: name === "✕" ? "Close" : name }, name));
  }
  document.getElementById("toasts").replaceChildren(shown);
  if (kind !== "error") setTimeout(() => shown.remove(), SECONDS * 1000);
}

export function toastError(text, actions = {}) {
  toast(text, actions, "error");
}
