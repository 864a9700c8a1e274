// Puts the page together from its data.
import { Choice } from "./choice.js";
import { budgetCard, costsCard } from "./costs.js";
import { DifferenceTable } from "./differences.js";
import { button, byId, card, counted, element } from "./dom.js";
import { findingCard, remarkList } from "./finding.js";
import { gridCard } from "./grid.js";
import { EntityMap } from "./map.js";
import { revealGuilty, scheduleCard } from "./schedule.js";
import { Scrubber, timelineCard } from "./timeline.js";

/** @type {PageData} */
const data = JSON.parse(byId("data").textContent ?? "", (_, value) =>
  typeof value !== "string"
    ? value
    : value.replace(/\p{Cc}/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`),
);

/** @type {EntityMap | undefined} */
let shownMap;
/** @type {Element | null} The control that opened the finding, to which Escape leads back. */
let opener = null;

/** @param {(HTMLElement | null | undefined | false)[]} cards */
function sideBySide(...cards) {
  return cards.some(Boolean) && element("div", { class: "columns" }, ...cards);
}

/**
 * @param {View} view
 * @param {Divergence} divergence
 */
function divergenceCards(view, divergence) {
  const choice = new Choice(divergence);
  const map = divergence.frames && new EntityMap(divergence.frames, view, choice);
  const table = divergence.differences && new DifferenceTable(view, divergence, choice);
  const scrubber = new Scrubber(divergence);
  const pictures = sideBySide(divergence.spread && timelineCard(divergence.spread, scrubber), map?.card());
  for (const follower of [map, table]) scrubber.listeners.push((tick) => follower?.showTick(tick));
  scrubber.moveToTick(divergence.values_tick ?? divergence.tick);
  shownMap = map;
  return [scrubber.ticks.length > 1 && scrubber.element, pictures, table?.card()];
}

/** @param {number} index */
function showView(index) {
  const view = data.views[index];
  if (!view) return;
  byId("view").replaceChildren(
    element(
      "div",
      { class: "stack" },
      findingCard(
        view,
        data.rows.find((row) => row.name === view.scenario),
      ),
      data.head.cost_table && budgetCard(data.head.cost_table),
      ...(view.divergence ? divergenceCards(view, view.divergence) : []),
      sideBySide(scheduleCard(view), view.costs.length > 0 && costsCard(view.costs)),
    ),
  );
  revealGuilty();
  document
    .querySelectorAll("#failures button")
    .forEach((each, at) => each.setAttribute("aria-pressed", String(at === index)));
}

// The focus goes where the eye does, or the next key would act on something off the screen.
function goToView() {
  if (!byId("view").contains(document.activeElement)) opener = document.activeElement;
  byId("view").focus({ preventScroll: true });
  byId("finding").scrollIntoView({ block: "nearest" });
}

/** @param {number} index */
function chooseView(index) {
  showView(index);
  history.replaceState(null, "", `#${index + 1}`);
  goToView();
}

function followLink() {
  const linked = Number(location.hash.slice(1)) - 1;
  const isLink = linked in data.views;
  showView(isLink ? linked : 0);
  if (!isLink) return;
  goToView();
  if (data.rows.length > 0) byId("finding").scrollIntoView();
}

/** @type {import("./grid.js").OpenView} */
function openView(scenario, check) {
  const exact = data.views.findIndex((view) => view.scenario === scenario && view.code === check);
  const index = exact >= 0 ? exact : data.views.findIndex((view) => view.scenario === scenario);
  if (index < 0) {
    byId("view").replaceChildren(
      card("finding", scenario, "Its details are left out, to keep this page small."),
    );
    goToView();
  } else {
    chooseView(index);
  }
}

// Failures come first among the views.
function failureList() {
  const failures = data.views.filter((view) => view.status !== "pass");
  const leftOut = data.head.views_left_out;
  if (failures.length + leftOut < 2) return null;
  const chips = failures.map(({ scenario, code, divergence }, index) =>
    button(
      `${scenario}: ${code || "error"}${divergence ? `, tick ${divergence.tick}` : ""}`,
      () => chooseView(index),
      { class: "chip" },
    ),
  );
  return element(
    "nav",
    { id: "failures", class: "chips", "aria-label": "Failures" },
    element("strong", {}, counted(failures.length + leftOut, "failure", "failures")),
    ...chips,
    leftOut > 0 && element("small", {}, `${leftOut} left out, to keep this page small`),
  );
}

function followTheme() {
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const setDark = (/** @type {boolean} */ isDark) => {
    document.documentElement.classList.toggle("dark", isDark);
    byId("theme").textContent = isDark ? "Light" : "Dark";
    shownMap?.draw();
  };
  setDark(dark.matches);
  dark.addEventListener("change", () => setDark(dark.matches));
  byId("theme").addEventListener("click", () =>
    setDark(!document.documentElement.classList.contains("dark")),
  );
}

function showPage() {
  const { command, status, headline, remarks = [], version } = data.head;
  document.title = `${status}: sametick ${command}`;
  byId("status").textContent = status;
  byId("status").classList.add(status);
  byId("command").textContent = `sametick ${command}`;
  byId("headline").textContent = headline;
  byId("footer").textContent = `sametick ${version}. This page is one file, and needs no network.`;
  if (data.rows.length > 0)
    byId("overview").append(element("div", { class: "stack" }, gridCard(data, openView), failureList()));
  if (remarks.length > 0)
    byId("summary").append(card("coverage", "What was covered", "", remarkList(remarks)));
  // A result that is not complete must say so before anything else.
  const errors = remarks.filter(([label]) => label === "error");
  if (errors.length > 0)
    byId("overview").before(element("section", { class: "card error" }, remarkList(errors)));
  followLink();
}

document.addEventListener("keydown", (event) => {
  const search = document.getElementById("search");
  if (event.key === "Escape" && event.target !== search && opener instanceof HTMLElement) opener.focus();
  if (event.key !== "/" || !search || event.target === search) return;
  event.preventDefault();
  search.focus();
});
addEventListener("hashchange", followLink);
followTheme();
showPage();
