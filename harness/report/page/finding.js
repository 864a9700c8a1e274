// A finding in the words that the terminal shows.
import { button, element } from "./dom.js";

/**
 * Sets what stands between backticks as code.
 * @param {string} text
 */
export function withCode(text) {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? element("code", {}, part) : part));
}

/** @param {string} text */
function copyable(text) {
  const code = element("code", {}, text);
  const copy = button(
    "Copy",
    async () => {
      getSelection()?.selectAllChildren(code);
      try {
        await navigator.clipboard.writeText(text);
        copy.textContent = "Copied";
      } catch {
        copy.textContent = "Selected";
      }
    },
    { "aria-live": "polite" },
  );
  return element("div", { class: "command" }, code, copy);
}

/** @param {Remark[]} remarks */
export function remarkList(remarks) {
  const list = element("dl");
  for (const [label, text] of remarks) {
    if (label === "") {
      list.append(element("dt"), element("dd", {}, element("code", {}, text)));
      continue;
    }
    const content = label === "rerun" || label === "debug" ? [copyable(text)] : withCode(text);
    list.append(
      element("dt", { class: `is-${label}` }, label),
      element("dd", { class: `is-${label}` }, ...content),
    );
  }
  return list;
}

/**
 * One remark for each reason.
 * @param {GridRow | undefined} row
 * @returns {Remark[]}
 */
function skipRemarks(row) {
  const skipped = row?.cells.filter(([, state]) => state === "skipped") ?? [];
  return [...new Set(skipped.map(([, , reason]) => reason))].map((reason) => {
    const checks = skipped.filter((cell) => cell[2] === reason).map(([check]) => check);
    return ["skipped", `${checks.join(", ")}: ${reason}`];
  });
}

/**
 * @param {View} view
 * @param {GridRow | undefined} row Its scenario's.
 */
export function findingCard(view, row) {
  const skips = skipRemarks(row);
  // They would crowd a failure, so there they start folded.
  const folded = view.status === "pass" ? { open: "" } : undefined;
  return element(
    "section",
    { id: "finding", class: `card ${view.status}` },
    element(
      "h2",
      {},
      view.code && element("span", { class: "tag fail" }, view.code),
      " ",
      ...withCode(view.headline),
    ),
    view.evidence.length > 0 && element("pre", {}, view.evidence.join("\n")),
    view.remarks.length > 0 && remarkList(view.remarks),
    skips.length > 0 &&
      element(
        "details",
        { id: "skips", ...folded },
        element("summary", {}, "Checks that were skipped"),
        remarkList(skips),
      ),
  );
}
