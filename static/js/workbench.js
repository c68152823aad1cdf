/** A tagging screen: puts the listing, the store, the inspector and the commands together. */

import { reading, writing } from "./commands.js";
import { count, kept, pageData } from "./dom.js";
import { Inspector } from "./inspector.js";
import { listen } from "./keys.js";
import { Listing } from "./listing.js";
import { outbox } from "./outbox.js";
import { paintRow } from "./rows.js";
import { shortcuts } from "./shortcuts.js";
import { Store } from "./store.js";
import { toast } from "./toast.js";
import { steps } from "./writes.js";

let bench = null;

class Bench {
  constructor(root, data, selected) {
    this.root = root;
    this.writable = root.querySelector("[data-do=pick]") !== null;
    this.highlighted = new Set(data.ids.slice(0, data.highlighted ?? 0));
    this.keys = this.writable ? shortcuts(data.preposition) : {};
    this.store = new Store(data, {
      onChange: (ids) => this.#refresh(ids),
      onReshape: () => toast("Someone has changed the senses.", { Reload: () => location.reload() }, "error"),
    });
    this.inspector = new Inspector(root.querySelector("#inspector"), this);
    this.listing = new Listing(root, data.ids, {
      paintRow: (row, id) => paintRow(this, row, id),
      onMove: () => this.inspector.follow(),
      onSelect: () => this.#showButtons(),
    });
    this.listing.paint();
    this.listing.select(selected ?? (this.writable ? this.highlighted : []));
    this.inspector.load();
    this.#refresh([]);
  }

  /** Only one that is shown. In adjudication the judgements stand in their place. */
  suggestion = (id) => {
    const hidden = this.store.data.judgements || document.querySelector("[data-preference=suggestions]")?.checked === false;
    return hidden ? undefined : this.store.data.suggestions[id];
  };

  focus() {
    this.root.querySelector(".scroll").focus({ preventScroll: true });
  }

  /** Put the cursor on the first of these instances. */
  show(ids) {
    const wanted = new Set(ids);
    const position = this.listing.ids.findIndex((id) => wanted.has(id));
    if (position >= 0 && position < this.listing.body.rows.length) this.listing.moveTo(position);
  }

  #refresh(ids) {
    const { listing, store } = this;
    listing.paint(ids);
    this.#showButtons();
    const open = listing.ids.filter((id) => !store.read("tags", id) && store.read("skips", id) === Boolean(store.data.skipped));
    const total = count(listing.ids.length, "instance");
    this.root.querySelector("#tally").textContent = open.length ? `${total}, ${open.length.toLocaleString("en")} to do` : total;
  }

  #showButtons() {
    if (!this.writable) return;
    const { size } = this.listing.selected;
    for (const button of this.root.querySelectorAll("[data-needs-selection]")) button.hidden = !size;
    for (const button of this.root.querySelectorAll("[data-counted]")) {
      button.textContent = button.dataset.counted.replace(" #", size ? ` ${count(size, "instance")}` : "");
    }
    this.root.querySelector("[data-do=undo]").disabled = !steps.undo.length;
    this.root.querySelector("[data-do=redo]").hidden = !steps.redo.length;
  }
}

/** Call it whenever the page has a new listing. One that is only `resorted` keeps its selection. */
export function openBench({ resorted = false } = {}) {
  if (bench?.root.isConnected) return;
  bench?.store.close();
  const data = pageData("listing");
  const selected = resorted && bench ? data?.ids.filter((id) => bench.listing.selected.has(id)) : null;
  bench = data && new Bench(document.getElementById("lines"), data, selected);
  if (document.activeElement === document.body) bench?.focus();
}

function run(name, ...more) {
  if (name === "search") return document.getElementById("q")?.select();
  const command = reading[name] ?? (bench?.writable ? writing[name] : undefined);
  if (bench) command?.(bench, ...more);
}

function click({ target, detail }) {
  const { do: name, onRow } = target.closest("button")?.dataset ?? {};
  const here = bench && [bench.listing.current];
  if (name) run(name);
  else if (onRow === "choose") run(onRow, target.closest("button").value, here);
  else if (onRow) run(onRow, here);
  else if (target.closest("tbody .tag")) run("pick", here);
  // After a click of the mouse, the keys go on working on the list.
  const keepsFocus = target.closest("dialog, .menu, select, textarea, input:not([type=checkbox], [type=radio]), label.field");
  if (detail && !keepsFocus && !document.querySelector("dialog[open]") && getSelection().isCollapsed) bench?.focus();
}

for (const box of document.querySelectorAll("[data-preference]")) {
  const name = box.dataset.preference;
  box.checked = kept.get(name) ?? box.checked;
  document.body.classList.toggle(name, box.checked);
  box.addEventListener("change", () => {
    kept.set(name, box.checked);
    document.body.classList.toggle(name, box.checked);
    bench?.listing.paint();
  });
}
outbox.addEventListener("saved", ({ detail: { entry, answer } }) => {
  if (!bench) return;
  document.getElementById("last-action").textContent = answer.summary ? `· ${answer.summary}` : "";
  if (entry.corrected) bench.listing.reload(entry.corrected);
  bench.inspector.follow();
});
outbox.addEventListener("dropped", () => bench?.store.poll().then(() => bench.inspector.follow()));
document.addEventListener("click", click);
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.addEventListener("close", () => document.querySelector("dialog[open]") || bench?.focus());
}
let byMouse = false;
document.addEventListener("pointerdown", () => (byMouse = true));
document.addEventListener("keydown", () => (byMouse = false));
document.addEventListener("change", ({ target }) => byMouse && target.matches(".panes select") && bench?.focus());
document.addEventListener("dblclick", ({ target }) => target.closest(".listing tbody td:not(:has(input, button))") && run("inspect"));
listen(run);
openBench();

export const focusBench = () => bench?.focus();
