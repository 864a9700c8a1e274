// The searchable table of field differences, at the scrubber's tick.
import { button, card, counted, element, grouped, scrollingTable } from "./dom.js";

/** @typedef {import("./choice.js").Choice} Choice */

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
 * @param {Choice} choice
 */
function differenceRow(difference, choice) {
  const { entity, kind, offset, a, b, a_bits: bitsA = "", b_bits: bitsB = "" } = difference;
  const name = difference.entity_text ?? entity ?? "global";
  const cells = [
    [
      entity
        ? button(name, () => choice.choose(entity, "table"), { class: "name", title: "Follow it" })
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
  return element(
    "tr",
    { "data-entity": entity ?? "" },
    ...cells.map((content) => element("td", {}, ...content)),
  );
}

/**
 * Every word must match. A whole number must be a whole cell, so that 17 finds entity 17 and not 0.3172.
 * "entity 17" finds only that entity, and no value of 17.
 * @param {Difference[]} differences
 * @param {string} query
 */
function matching(differences, query) {
  const [named = "", entity] = /\bentity\b\s*(\S*)/.exec(query.toLowerCase()) ?? [];
  const words = query.toLowerCase().replace(named, " ").split(/\s+/).filter(Boolean);
  return differences.filter((each) => {
    const lower = (/** @type {(string | undefined)[]} */ cells) =>
      cells.map((cell) => cell?.toLowerCase() ?? "");
    const ids = lower([each.entity ?? "global", each.entity_text, each.entity_text?.split("v")[0]]);
    const name = fieldName(each);
    const values = [each.a, each.b, each.a_bits, each.b_bits, each.kind, each.a_name, each.b_name];
    const cells = [...ids, ...lower([name, name.replace(/\[\d+\]/g, ""), ...values])];
    const has = (/** @type {string} */ word) =>
      /^\d+$/.test(word) ? cells.includes(word) : cells.some((cell) => cell.includes(word));
    return (!entity || ids.includes(entity)) && words.every(has);
  });
}

export class DifferenceTable {
  /**
   * @param {View} view
   * @param {Divergence} divergence
   * @param {Choice} choice
   */
  constructor(view, divergence, choice) {
    this.view = view;
    this.choice = choice;
    this.first = { ...divergence, tick: divergence.values_tick ?? divergence.tick };
    this.later = (divergence.spread ?? []).filter(
      (sample) => sample.tick > this.first.tick && (sample.differences || sample.components.length === 0),
    );
    /** @type {Table & {tick: number}} */
    this.table = this.first;
    /** @type {Difference[]} */
    this.found = [];
    this.search = element("input", {
      id: "search",
      type: "search",
      placeholder: "Search by entity, field or value  ( / )",
      "aria-label": "Search the differences",
    });
    this.hint = element("p", { class: "hint" });
    this.matches = element("output", { id: "matches", for: "search" });
    this.chips = element("div", { class: "chips" });
    this.body = element("tbody");
    this.more = button("Show more", () => this.showMore(), { id: "more" });
    this.search.addEventListener("input", () => {
      this.showFound();
      const [entity, ...others] = new Set(this.found.map((each) => each.entity));
      if (entity && others.length === 0 && this.search.value) choice.choose(entity, "search");
    });
    choice.listeners.push((source) => {
      if (source !== "map") return this.markChosen();
      this.search.value = `entity ${choice.text()}`;
      this.showFound();
    });
    this.showTick(this.first.tick);
  }

  card() {
    const all = [this.first, ...this.later].flatMap((table) => table.differences ?? []);
    const columns = [
      "entity",
      "field",
      this.view.name_a,
      this.view.name_b,
      all.some((each) => each.ulps) ? "ULPs apart" : "",
      all.some((each) => each.before !== undefined) ? "value before" : "",
    ];
    return card(
      "differences",
      "Field differences",
      "",
      this.hint,
      element("div", { class: "bar" }, this.search, this.matches),
      this.chips,
      scrollingTable("Field differences", columns, this.body),
      this.more,
    );
  }

  leftOut() {
    const { fields = [], differences = [] } = this.table;
    return Math.max(fields.reduce((sum, field) => sum + field.entities, 0) - differences.length, 0);
  }

  /** @param {number} tick */
  showTick(tick) {
    this.table = this.later.findLast((sample) => sample.tick <= tick) ?? this.first;
    const { fields = [], entities = 0 } = this.table;
    this.hint.textContent =
      `At tick ${this.table.tick}` +
      (this.table.tick === tick ? "" : ", the nearest whose state was kept") +
      (entities > 0 ? `, ${counted(entities, "entity differs", "entities differ")}` : "") +
      (fields.length === 0 ? ", the runs agree." : ".") +
      (this.leftOut() > 0 ? " Only the first differences of each component are listed and searched." : "");
    const chips = fields.slice(0, FIELDS_OFFERED).map((field) =>
      button(
        fieldName(field) + (field.entities > 0 ? ` × ${grouped(field.entities)}` : ""),
        () => {
          this.search.value = this.search.value === fieldName(field) ? "" : fieldName(field);
          this.showFound();
        },
        { class: "chip" },
      ),
    );
    this.chips.replaceChildren(...chips);
    this.showFound();
  }

  showFound() {
    const { differences = [] } = this.table;
    this.found = matching(differences, this.search.value);
    this.matches.textContent =
      `${grouped(this.found.length)} of ${counted(differences.length, "row", "rows")}` +
      (this.leftOut() > 0 ? `; ${grouped(this.leftOut())} more are not in this page` : "");
    this.body.replaceChildren();
    this.showMore();
  }

  showMore() {
    const next = this.found.slice(this.body.rows.length, this.body.rows.length + ROWS_AT_ONCE);
    this.body.append(...next.map((each) => differenceRow(each, this.choice)));
    this.more.hidden = this.body.rows.length === this.found.length;
    this.markChosen();
  }

  markChosen() {
    for (const row of this.body.rows)
      row.classList.toggle("chosen", row.dataset.entity === this.choice.entity);
  }
}
