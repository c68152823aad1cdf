/**
 * A long list of instances. The page gives every id but only the first rows; the rest are fetched
 * as they come into view. The selection is a set of ids, so it can reach past the rows that are there.
 */

import { toastError } from "./toast.js";

const BATCH = 200;

export class Listing {
  constructor(root, ids, { selected = [], paintRow = () => {}, onSelect }) {
    Object.assign(this, { root, ids, paintRow, onSelect });
    this.body = root.querySelector("tbody");
    this.selected = new Set(selected);
    this.unfetched = ids.slice(this.body.rows.length);
    this.anchor = null;

    root.addEventListener("click", (event) => this.#click(event));
    const more = root.querySelector("[data-more]");
    this.watcher = new IntersectionObserver(([seen]) => seen.isIntersecting && this.#fetchMore(more), {
      root: more.parentElement,
      rootMargin: "1500px",
    });
    this.watcher.observe(more);
  }

  row(id) {
    return this.body.querySelector(`[data-id="${id}"]`);
  }

  select(ids, selected = true) {
    for (const id of ids) selected ? this.selected.add(id) : this.selected.delete(id);
    this.paint();
  }

  remove(ids) {
    const gone = new Set(ids);
    this.ids = this.ids.filter((id) => !gone.has(id));
    this.unfetched = this.unfetched.filter((id) => !gone.has(id));
    for (const row of [...this.body.rows]) if (gone.has(Number(row.dataset.id))) row.remove();
    this.select(ids, false);
  }

  paint() {
    for (const row of this.body.rows) {
      const id = Number(row.dataset.id);
      const box = row.querySelector("input");
      row.classList.toggle("selected", this.selected.has(id));
      if (box) box.checked = this.selected.has(id);
      this.paintRow(row, id);
    }
    const all = this.root.querySelector("[data-select-all]");
    if (!all) return;
    all.checked = this.selected.size > 0 && this.selected.size === this.ids.length;
    all.indeterminate = this.selected.size > 0 && !all.checked;
    this.root.querySelector("[data-select-none]").hidden = !this.selected.size;
    this.onSelect(this.selected.size);
  }

  #click({ target, shiftKey }) {
    if (target.matches("[data-select-all]")) this.select(this.ids, target.checked);
    else if (target.matches("[data-select-none]")) this.select(this.ids, false);
    else if (target.matches("tbody input")) {
      const here = this.ids.indexOf(Number(target.closest("tr").dataset.id));
      const from = shiftKey && this.ids.includes(this.anchor) ? this.ids.indexOf(this.anchor) : here;
      this.anchor = this.ids[here];
      this.select(this.ids.slice(Math.min(from, here), Math.max(from, here) + 1), target.checked);
    }
  }

  async #fetchMore(more) {
    if (!this.unfetched.length) return;
    this.watcher.unobserve(more);
    const wanted = this.unfetched.slice(0, BATCH);
    const address = new URL(location);
    address.searchParams.set("rows", wanted.join(","));
    const response = await fetch(address).catch(() => null);
    if (!response?.ok || response.redirected) {
      return toastError("More lines could not be fetched.", { "Try again": () => this.#fetchMore(more) });
    }
    this.body.insertAdjacentHTML("beforeend", await response.text());
    this.unfetched = this.unfetched.filter((id) => !wanted.includes(id));
    this.paint();
    this.watcher.observe(more);
  }
}
