/** The concordance: choosing what it shows, highlighting by feature, and tagging. */

import { change } from "./api.js";
import { count, pageData } from "./dom.js";
import { Listing } from "./listing.js";
import { pick } from "./picker.js";
import { NO_TAG, chips, sameTag } from "./senses.js";

// The parts of the page that each control bears on.
const PARTS = { highlight: "concordance", find: "values" };
const EVERYTHING = "legend concordance values";

const form = document.getElementById("view");
const panes = document.getElementById("panes");
const scrolled = new Map();

/** Put the form in the address, and fetch the parts of the page again. */
function refresh(parts, { remember = true } = {}) {
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  if (remember) history.pushState(null, "", `?${query}`);
  query.set("parts", parts);
  htmx.ajax("GET", `?${query}`, { source: panes, swap: "none" });
}

function openConcordance() {
  const data = pageData("listing");
  if (!data) return;
  const root = document.getElementById("concordance");
  const button = root.querySelector("[data-tag]");
  const versions = new Map(data.ids.map((id, index) => [id, data.versions[index]]));
  const highlighted = new Set(data.ids.slice(0, data.highlighted));
  const listing = new Listing(root, data.ids, {
    selected: button ? highlighted : [],
    paintRow: (row, id) => row.classList.toggle("highlighted", highlighted.has(id)),
    onSelect(size) {
      button.disabled = !size;
      button.textContent = size ? `Tag ${count(size, "instance")}…` : "Select instances to tag";
    },
  });
  listing.paint();

  function effect(tag) {
    const differing = [...listing.selected].map((id) => versions.get(id)).filter((now) => !sameTag(data.tags[now], tag));
    const replaced = differing.filter(Boolean).length;
    if (tag === NO_TAG) return `removes ${replaced}`;
    return `sets ${differing.length}${replaced ? `, replacing ${replaced}` : ""}`;
  }

  function show({ tags }) {
    if (!root.isConnected) return refresh(EVERYTHING, { remember: false });
    for (const { instance, version, ...tag } of tags) {
      data.tags[version] = tag;
      versions.set(instance, version);
      listing.row(instance)?.querySelector(".tag").replaceChildren(...chips(tag));
    }
    listing.select(listing.ids, false);
    refresh("legend values", { remember: false });
  }

  button?.addEventListener("click", async () => {
    const instances = [...listing.selected];
    const tag = await pick(`Tag ${count(instances.length, "instance")}`, { effect });
    if (tag) change("tags/", { instances, versions: instances.map((id) => versions.get(id)), ...tag }, show);
  });
  listing.body.addEventListener("click", ({ target }) => {
    if (!target.matches("input") && getSelection().isCollapsed) target.closest("tr")?.classList.toggle("open");
  });
}

panes.addEventListener("change", ({ target }) => {
  if (target.matches("[data-whole]")) panes.classList.toggle("whole", target.checked);
  else if (target.form === form && target.type !== "search") refresh(PARTS[target.name] ?? EVERYTHING);
});
panes.addEventListener("input", ({ target }) => {
  if (target.name === "find") refresh(PARTS.find, { remember: false });
  else if (target.name === "q" && !target.value) refresh(EVERYTHING);
});
panes.addEventListener("keydown", ({ target, key }) => key === "Enter" && target.name === "q" && refresh(EVERYTHING));
form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("popstate", () => location.reload());
panes.addEventListener("htmx:oobBeforeSwap", ({ target }) => scrolled.set(target.id, target.scrollTop));
panes.addEventListener("htmx:oobAfterSwap", ({ target }) => {
  if (target.id === "concordance") openConcordance();
  else target.scrollTop = scrolled.get(target.id);
});
document.querySelector("#values :checked")?.scrollIntoView({ block: "center" });
openConcordance();
