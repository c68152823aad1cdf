/**
 * A long list of instances, with a cursor. The page gives every id but only the first rows; the rest are
 * fetched as they come near. The selection is a set of ids, so it can reach past the rows that are there.
 */

const BATCH = 200;
const RETRY_SECONDS = 2;

export class Listing {
  selected = new Set();
  cursor = 0;
  /** The last line has been dealt with, so a key too many must not change it. */
  finished = false;
  #anchor = null;
  #rows = new Map();

  /** `paintRow` fills a row in; `onMove` and `onSelect` are told of the cursor and the selection. */
  constructor(root, ids, { paintRow, onMove, onSelect }) {
    Object.assign(this, { root, ids, paintRow, onMove, onSelect });
    this.body = root.querySelector("tbody");
    this.#adopt(this.body.rows);
    root.addEventListener("click", (event) => this.#click(event));
    this.more = root.querySelector("[data-more]");
    this.watcher = new IntersectionObserver(([seen]) => seen.isIntersecting && this.#fetchMore(), {
      root: this.more.parentElement,
      rootMargin: "3000px",
    });
    this.watcher.observe(this.more);
  }

  get current() {
    return this.ids[this.cursor];
  }

  /** What an action applies to: the selection, or else the instance under the cursor. */
  get chosen() {
    return this.selected.size ? this.ids.filter((id) => this.selected.has(id)) : [this.current];
  }

  /** Never onto a row that has not come yet, which could be tagged unseen. */
  moveTo(position, { selecting = false } = {}) {
    const from = this.current;
    this.finished = false;
    if (!selecting) this.#anchor = null;
    this.#anchor ??= this.cursor;
    const anchor = this.#anchor;
    if (selecting) this.#selectRange(anchor, this.cursor, false);
    this.cursor = Math.max(0, Math.min(position, this.body.rows.length - 1));
    if (selecting) this.#selectRange(anchor, this.cursor, true);
    else this.#anchor = this.cursor;
    this.paint([from, this.current]);
    this.#rows.get(this.current).scrollIntoView({ block: "nearest" });
    this.onMove();
  }

  select(ids, selected = true) {
    for (const id of ids) selected ? this.selected.add(id) : this.selected.delete(id);
    this.paint(ids);
    const all = this.root.querySelector("[data-select-all]");
    if (all) {
      all.checked = this.selected.size === this.ids.length;
      all.indeterminate = this.selected.size > 0 && !all.checked;
    }
    this.onSelect();
  }

  paint(ids = this.#rows.keys()) {
    for (const id of ids) {
      const row = this.#rows.get(id);
      if (!row) continue;
      row.classList.toggle("selected", this.selected.has(id));
      row.ariaCurrent = id === this.current ? "true" : null;
      for (const box of row.getElementsByTagName("input")) box.checked = this.selected.has(id);
      this.paintRow(row, id);
    }
  }

  /** After a correction, a sentence is marked differently. */
  async reload(id) {
    const [fresh] = (await this.#fetch([id])) ?? [];
    if (!fresh || !this.#rows.has(id)) return;
    this.#rows.get(id).replaceWith(fresh);
    this.#adopt([fresh]);
    this.paint([id]);
  }

  #adopt(rows) {
    for (const row of rows) this.#rows.set(Number(row.dataset.id), row);
  }

  #selectRange(from, to, selected) {
    this.select(this.ids.slice(Math.min(from, to), Math.max(from, to) + 1), selected);
  }

  #click({ target, shiftKey }) {
    const row = target.closest("tbody tr");
    if (target.matches("[data-select-all]")) this.select(this.ids, target.checked);
    if (!row) return;
    const ticked = target.checked;
    if (target.matches("input")) this.#selectRange(shiftKey ? this.cursor : row.sectionRowIndex, row.sectionRowIndex, ticked);
    this.moveTo(row.sectionRowIndex);
  }

  async #fetch(ids) {
    const address = new URL(location);
    address.searchParams.set("rows", ids.join(","));
    const response = await fetch(address).catch(() => null);
    if (!response?.ok || response.redirected) return null;
    const template = document.createElement("template");
    template.innerHTML = await response.text();
    return [...template.content.children];
  }

  async #fetchMore() {
    const wanted = this.ids.slice(this.body.rows.length, this.body.rows.length + BATCH);
    this.watcher.unobserve(this.more);
    if (!wanted.length || !this.root.isConnected) return;
    const rows = await this.#fetch(wanted);
    if (rows?.length !== wanted.length) return setTimeout(() => this.#fetchMore(), RETRY_SECONDS * 1000);
    this.body.append(...rows);
    this.#adopt(rows);
    this.paint(wanted);
    this.watcher.observe(this.more);
  }
}
