// The tree of groups and systems, with the guilty one marked.
import { card, element } from "./dom.js";

/**
 * @param {string} verb
 * @param {string[] | undefined} names None: everything.
 * @param {string[]} differing
 */
function accessList(verb, names, differing) {
  if (names?.length === 0) return null;
  const parts = (names ?? ["everything"]).flatMap((name) => [
    ", ",
    differing.includes(name) ? element("mark", {}, name) : name,
  ]);
  return element("small", {}, `${verb} `, ...parts.slice(1));
}

/**
 * @param {Phase} phase
 * @param {View} view
 */
function phaseLine(phase, { divergence, system_pair: pair, phases }) {
  const isGroup = phase.kind === "group";
  const isHook = phase.kind === "hook";
  const isGuilty = !isGroup && phase.name === (isHook ? divergence?.hook : divergence?.system);
  const isOfPair = pair.includes(phase.name);
  const differing = divergence?.components ?? [];
  const after = phase.after?.map((index) => phases[index]?.name).join(", ");
  const traits = [
    phase.per_frame && !phase.rate && "each frame",
    phase.presentation && "presentation",
    isHook && "hook",
    phase.rate,
    after && `after ${after}`,
  ];
  const hasAccess = phase.kind === "system";
  return element(
    "div",
    { class: `phase ${isGuilty ? "guilty" : isOfPair ? "paired" : isGroup ? "group" : ""}` },
    element("strong", {}, phase.name),
    isGuilty && element("span", { class: "tag fail" }, "diverges here"),
    isOfPair &&
      element(
        "span",
        { class: "tag waived" },
        `unordered with ${pair.filter((name) => name !== phase.name).join(", ")}`,
      ),
    hasAccess && accessList("writes", phase.writes, differing),
    hasAccess && accessList("reads", phase.reads, differing),
    ...traits.map((trait) => trait && element("small", {}, trait)),
  );
}

/** Scrolls a long schedule, and not the page, to the guilty system. */
export function revealGuilty() {
  const guilty = document.querySelector("#schedule .guilty");
  const box = guilty?.closest(".scroll");
  if (guilty instanceof HTMLElement && box) box.scrollTop = guilty.offsetTop - box.clientHeight / 2;
}

/** @param {View} view */
export function scheduleCard(view) {
  const root = element("ol");
  /** @type {HTMLOListElement[]} */
  const members = [];
  view.phases.forEach((phase, index) => {
    if (phase.kind === "hook" && phase.name !== view.divergence?.hook) return;
    const item = element("li", {}, phaseLine(phase, view));
    (members[phase.group] ?? root).append(item);
    if (phase.kind === "group") members[index] = item.appendChild(element("ol"));
  });
  for (const list of members.filter(Boolean).reverse()) {
    if (list.childElementCount === 0) list.parentElement?.remove();
  }
  if (root.childElementCount === 0) return null;
  return card(
    "schedule",
    "Schedule",
    view.divergence ? "In declared order. The components that differ are marked." : "In declared order.",
    element("div", { class: "scroll", tabindex: "0", role: "group", "aria-label": "Schedule" }, root),
  );
}
