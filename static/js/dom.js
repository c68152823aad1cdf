/** Making elements. People's text goes in as text, never as markup. */

export function element(name, properties = {}, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

/** The data that the page gave in a `json_script`, or null. */
export function pageData(id) {
  return JSON.parse(document.getElementById(id)?.textContent ?? "null");
}

export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}
