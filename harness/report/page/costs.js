// What a tick costs, system by system.
import { card, element, scrollingTable } from "./dom.js";

/** @param {number} ns */
function duration(ns) {
  const [size, unit] =
    ns < 1e3 ? [1, "ns"] : ns < 999.5e3 ? [1e3, "µs"] : ns < 999.5e6 ? [1e6, "ms"] : [1e9, "s"];
  return `${Number((ns / size).toPrecision(3))} ${unit}`;
}

/** @param {SystemCost[]} costs */
export function costsCard(costs) {
  const longest = costs.reduce((most, cost) => Math.max(most, cost.p99_ns), 1);
  const bar = (/** @type {string} */ kind, /** @type {number} */ ns) =>
    element("i", { class: kind, style: `width: ${(100 * ns) / longest}%` });
  const rows = [...costs]
    .sort((a, b) => b.p50_ns - a.p50_ns)
    .map((cost) =>
      element(
        "tr",
        {},
        element("th", { scope: "row" }, cost.name),
        element("td", { class: "meter" }, bar("p99", cost.p99_ns), bar("p50", cost.p50_ns)),
        ...[cost.p50_ns, cost.p99_ns, cost.max_ns].map((ns) => element("td", {}, duration(ns))),
      ),
    );
  return card(
    "costs",
    "Tick cost per system",
    "The solid bar is the median tick, and the pale one the 99th percentile.",
    scrollingTable(
      "Tick cost per system",
      ["system", "", "p50", "p99", "max"],
      element("tbody", {}, ...rows),
    ),
  );
}

/** @param {string[][]} table */
export function budgetCard([columns = [], ...rows]) {
  const lines = rows.map(([name = "", ...cells]) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, name),
      ...cells.map((cell) =>
        element("td", cell.startsWith("REGRESSION") ? { class: "is-error" } : {}, cell.replace(" us", " µs")),
      ),
    ),
  );
  return card(
    "budget",
    "Against the frame budget",
    "",
    scrollingTable("Against the frame budget", columns, element("tbody", {}, ...lines)),
  );
}
