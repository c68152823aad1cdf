/** The panel that follows the cursor: neighbours and source, the note, corrections, the tree and the history. */

import { debounced, element, pageData } from "./dom.js";
import * as writes from "./writes.js";

// These outlast a new listing.
let open = Boolean(pageData("listing")?.inspect);
let role = "governor";
let withTree = false;

export class Inspector {
  constructor(panel, bench) {
    Object.assign(this, { panel, bench });
    this.follow = debounced(() => this.load(), 60);
    panel.addEventListener("click", (event) => this.#click(event));
    panel.addEventListener("change", ({ target }) => (role = target.value));
  }

  get #id() {
    return Number(this.panel.firstElementChild.dataset.id);
  }

  toggle() {
    open = !open;
    return this.load();
  }

  async load() {
    const id = this.bench.listing.current;
    const address = `/instance/${encodeURIComponent(document.body.dataset.inventory)}/${id}/${location.search}`;
    const response = open && (await fetch(address).catch(() => null));
    const html = response?.ok ? await response.text() : "";
    if (id !== this.bench.listing.current) return;
    const hadFocus = this.panel.contains(document.activeElement);
    this.panel.innerHTML = html;
    this.panel.hidden = !html;
    if (hadFocus) this.bench.focus();
    if (!html) return;
    this.panel.dispatchEvent(new Event("htmx:afterSwap", { bubbles: true }));
    this.panel.querySelector(`[name=role][value=${role}]`)?.setAttribute("checked", "");
    if (this.bench.store.data.judging) this.panel.querySelector("[data-notes]").remove();
    this.#showTree();
    this.bench.listing.body.querySelector("[aria-current]").scrollIntoView({ block: "nearest" });
  }

  #showTree() {
    const [button, frame] = [this.panel.querySelector("[data-tree]"), this.panel.querySelector(".tree")];
    if (!button) return;
    button.ariaExpanded = withTree;
    frame.hidden = !withTree;
    if (!withTree) return;
    const image = element("img", { src: button.dataset.tree, alt: "The dependency tree", onload: () => frame.replaceChildren(image) });
    frame.replaceChildren(element("p", {}, "Drawing…"));
  }

  #click({ target, shiftKey }) {
    const { span, correct, tree } = target.dataset;
    if (tree) {
      withTree = !withTree;
      return this.#showTree();
    }
    if (!span && !correct) return;
    const was = pageData("corrections");
    const corrections = correct === "reset" ? {} : { ...was, [role]: span?.split(" ").map(Number) ?? null };
    if (span && shiftKey && role === "target") {
      const edges = [...this.panel.querySelectorAll(".target"), target].flatMap((word) => word.dataset.span.split(" "));
      corrections.target = [Math.min(...edges), Math.max(...edges)];
    }
    // The next click builds on this one, even before it is saved.
    document.getElementById("corrections").textContent = JSON.stringify({ target: was.target, ...corrections });
    writes.correct(this.bench.store, this.#id, corrections, was);
  }
}
