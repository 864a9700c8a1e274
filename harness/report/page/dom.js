// Builds elements from text alone, so that nothing in a report can become markup.

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {...Child} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  for (const child of children) if (child) made.append(child);
  return made;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} id
 * @param {string} title
 * @param {string} hint How to read it.
 * @param {...Child} children
 */
export function card(id, title, hint, ...children) {
  return element(
    "section",
    { id, class: "card", "aria-labelledby": `${id}-title` },
    element("h2", { id: `${id}-title` }, title),
    hint && element("p", { class: "hint" }, hint),
    ...children,
  );
}

/**
 * A table in a box that scrolls, by keyboard too.
 * @param {string} label
 * @param {string[]} columns
 * @param {HTMLElement} body
 */
export function scrollingTable(label, columns, body) {
  const head = element("tr", {}, ...columns.map((name) => element("th", { scope: "col" }, name)));
  return element(
    "div",
    { class: "scroll", tabindex: "0", role: "group", "aria-label": label },
    element("table", {}, element("thead", {}, head), body),
  );
}

/**
 * @param {string} label
 * @param {() => void} action
 * @param {Record<string, string>} attributes
 */
export function button(label, action, attributes = {}) {
  const made = element("button", { type: "button", ...attributes }, label);
  made.addEventListener("click", action);
  return made;
}

/** @param {number} number */
export function grouped(number) {
  return number.toLocaleString("en");
}

/**
 * @param {number} count
 * @param {string} one
 * @param {string} many
 */
export function counted(count, one, many) {
  return `${grouped(count)} ${count === 1 ? one : many}`;
}
