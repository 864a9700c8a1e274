// The grid of scenarios and checks.
import { button, card, counted, element, scrollingTable } from "./dom.js";

const STATES = {
  pass: { mark: "✓", words: "passed" },
  fail: { mark: "✕", words: "failed" },
  explained: { mark: "↳", words: "failed for another check's reason" },
  error: { mark: "!", words: "could not run" },
  waived: { mark: "W", words: "waived" },
  skipped: { mark: "–", words: "skipped" },
};

/** @typedef {(scenario: string, check: string) => void} OpenView */

/**
 * Arrow keys move among the buttons, of which only one is a stop for Tab.
 * @param {HTMLTableSectionElement} body
 */
function moveByArrows(body) {
  /** @type {Record<string, [number, number]>} */
  const steps = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
  let stop = body.querySelector("button");
  stop?.setAttribute("tabindex", "0");
  body.addEventListener("focusin", (event) => {
    stop?.setAttribute("tabindex", "-1");
    stop = /** @type {HTMLButtonElement} */ (event.target);
    stop.setAttribute("tabindex", "0");
  });
  body.addEventListener("keydown", (event) => {
    const step = steps[event.key];
    const cell = /** @type {HTMLTableCellElement | null | undefined} */ (stop?.closest("td, th"));
    const row = cell?.closest("tr");
    if (!step || !cell || !row) return;
    event.preventDefault();
    body.rows[row.sectionRowIndex + step[0]]?.cells[cell.cellIndex + step[1]]
      ?.querySelector("button")
      ?.focus();
  });
}

/**
 * @param {GridRow} row
 * @param {string[]} checks
 * @param {OpenView} open
 */
function gridLine(row, checks, open) {
  const name = button(row.name, () => open(row.name, ""), {
    class: `name ${row.status}`,
    tabindex: "-1",
    title: `${row.name} (${row.seeds}): ${STATES[row.status].words}`,
  });
  const cells = checks.map((check) => {
    const [, state, detail] = row.cells.find((cell) => cell[0] === check) ?? [
      check,
      "skipped",
      "it did not run",
    ];
    const words =
      state === "explained"
        ? `failed for the same reason as ${detail}`
        : STATES[state].words + (detail && `: ${detail}`);
    const title = `${row.name}, ${check} ${words}`;
    return element(
      "td",
      {},
      button(STATES[state].mark, () => open(row.name, state === "explained" ? detail : check), {
        class: `mark ${state}`,
        tabindex: "-1",
        title,
        "aria-label": title,
      }),
    );
  });
  return element("tr", {}, element("th", { scope: "row" }, name, element("small", {}, row.seeds)), ...cells);
}

/**
 * @param {PageData} data
 * @param {OpenView} open
 */
export function gridCard({ rows, head }, open) {
  const checks = [...new Set(rows.flatMap((row) => row.cells.map((cell) => cell[0])))];
  const body = element("tbody", {}, ...rows.map((row) => gridLine(row, checks, open)));
  moveByArrows(body);
  const readout = element(
    "p",
    { class: "readout" },
    "Point at a cell, or move with the arrow keys, to see what it covered. Enter opens it, and Escape comes back.",
  );
  for (const type of ["focusin", "mouseover"]) {
    body.addEventListener(type, ({ target }) => {
      if (target instanceof HTMLButtonElement) readout.textContent = target.title;
    });
  }
  const used = new Set(rows.flatMap((row) => row.cells.map((cell) => String(cell[1]))));
  const legend = Object.entries(STATES)
    .filter(([state]) => used.has(state))
    .map(([state, { mark, words }]) =>
      element("span", {}, element("span", { class: `mark ${state}` }, mark), words),
    );
  const hint =
    head.rows_left_out > 0
      ? `${counted(head.rows_left_out, "more scenario is", "more scenarios are")} left out, to keep this page small.`
      : "";
  return card(
    "grid",
    "Scenarios and checks",
    hint,
    scrollingTable("Scenarios and checks", ["scenario", ...checks], body),
    element("div", { class: "bar" }, readout, element("div", { class: "legend" }, ...legend)),
  );
}
