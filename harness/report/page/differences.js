// The searchable table of field differences.
import { button, card, counted, element, grouped, scrollingTable } from "./dom.js";

const ROWS_AT_ONCE = 100;
const FIELDS_OFFERED = 12;

/** @param {{component?: string, field?: string}} named */
function fieldName({ component = "", field = "" }) {
  return component + (component && field && !field.startsWith("[") ? "." : "") + field || "row";
}

/**
 * Marks a value from where it stops being like the other.
 * @param {string} value
 * @param {string} other
 */
function markedFrom(value, other) {
  const letters = [...value];
  const others = [...other];
  const same = letters.findIndex((letter, index) => letter !== others[index]);
  return same < 0
    ? [value]
    : [letters.slice(0, same).join(""), element("mark", {}, letters.slice(same).join(""))];
}

/**
 * @param {Difference} difference
 * @param {((entity: string) => void) | undefined} select
 */
function differenceRow(difference, select) {
  const { entity, kind, offset, a, b, a_bits: bitsA = "", b_bits: bitsB = "" } = difference;
  const name = difference.entity_text ?? entity ?? "global";
  const cells = [
    [
      select && entity
        ? button(name, () => select(entity), { class: "name", title: "Show where it is" })
        : name,
      kind && element("small", {}, kind),
    ],
    [
      fieldName(difference),
      offset === undefined ? undefined : element("small", {}, `first at offset ${offset}`),
    ],
    [...markedFrom(a, b), element("small", {}, difference.a_name, ...markedFrom(bitsA, bitsB))],
    [...markedFrom(b, a), element("small", {}, difference.b_name, ...markedFrom(bitsB, bitsA))],
    [difference.ulps],
    [difference.before],
  ];
  return element("tr", {}, ...cells.map((content) => element("td", {}, ...content)));
}

/**
 * Every word must match. A whole number must be a whole cell, so that 17 finds entity 17 and not 0.3172.
 * @param {Difference[]} differences
 * @returns {(query: string) => Difference[]}
 */
function searchOver(differences) {
  const index = differences.map((each) => {
    const name = fieldName(each);
    return [
      each.entity ?? "global",
      each.entity_text,
      each.entity_text?.split("v")[0],
      name,
      name.replace(/\[\d+\]/g, ""),
      each.a,
      each.b,
      each.a_bits,
      each.b_bits,
      each.kind,
      each.a_name,
      each.b_name,
    ].map((cell) => cell?.toLowerCase() ?? "");
  });
  return (query) => {
    const tests = query
      .toLowerCase()
      .split(/\s+/)
      .filter(Boolean)
      .map((word) => {
        const isWhole = /^\d+$/.test(word);
        return (/** @type {string} */ cell) => (isWhole ? cell === word : cell.includes(word));
      });
    return differences.filter((_, row) => tests.every((test) => index[row]?.some(test)));
  };
}

/**
 * @param {View} view
 * @param {Divergence} divergence
 * @param {((entity: string) => void) | undefined} select
 */
export function differencesCard(view, divergence, select) {
  const { differences = [], fields = [], entities = 0 } = divergence;
  const total = fields.reduce((sum, field) => sum + field.entities, 0);
  const isCut = total > differences.length;
  const find = searchOver(differences);
  const search = element("input", {
    id: "search",
    type: "search",
    placeholder: "Search by entity, field or value  ( / )",
    "aria-label": "Search the differences",
  });
  const matches = element("output", { id: "matches", for: "search" });
  const body = element("tbody");
  let found = differences;
  const showMore = () => {
    body.append(
      ...found
        .slice(body.rows.length, body.rows.length + ROWS_AT_ONCE)
        .map((each) => differenceRow(each, select)),
    );
    more.hidden = body.rows.length === found.length;
  };
  const more = button("Show more", showMore, { id: "more" });
  const showFound = (/** @type {string} */ query) => {
    found = find(query);
    matches.textContent =
      `${grouped(found.length)} of ${counted(differences.length, "row", "rows")}` +
      (isCut ? `; ${grouped(total - differences.length)} more are not in this page` : "");
    body.replaceChildren();
    showMore();
  };
  search.addEventListener("input", () => showFound(search.value));
  showFound("");
  const chips = fields.slice(0, FIELDS_OFFERED).map((field) =>
    button(
      fieldName(field) + (field.entities > 0 ? ` × ${grouped(field.entities)}` : ""),
      () => {
        search.value = search.value === fieldName(field) ? "" : fieldName(field);
        showFound(search.value);
      },
      { class: "chip" },
    ),
  );
  const hint =
    `At tick ${divergence.values_tick ?? divergence.tick}` +
    (entities > 0 ? `, ${counted(entities, "entity differs", "entities differ")}.` : ".") +
    (isCut ? " Only the first differences of each component are listed and searched." : "");
  return card(
    "differences",
    "Field differences",
    hint,
    element("div", { class: "bar" }, search, matches),
    element("div", { class: "chips" }, ...chips),
    scrollingTable(
      "Field differences",
      [
        "entity",
        "field",
        view.name_a,
        view.name_b,
        differences.some((each) => each.ulps) ? "ULPs apart" : "",
        differences.some((each) => each.before !== undefined) ? "value before" : "",
      ],
      body,
    ),
    more,
  );
}
