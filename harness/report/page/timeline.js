// How the divergence spreads across components, and the scrubber that picks one tick of it.
import { button, card, counted, element, grouped } from "./dom.js";

const PLAY_STEP_MS = 180;
const TICK_LABELS = 8;

export class Scrubber {
  /** @param {Divergence} divergence */
  constructor(divergence) {
    const ticks = [...(divergence.spread ?? []), ...(divergence.frames ?? [])].map((each) => each.tick);
    this.ticks = [...new Set(ticks)].sort((a, b) => a - b);
    this.first = divergence.tick;
    /** @type {((tick: number) => void)[]} */
    this.listeners = [];
    this.timer = 0;
    this.slider = element("input", {
      id: "scrubber",
      type: "range",
      min: "0",
      max: String(this.ticks.length - 1),
      value: "0",
      "aria-label": "Tick",
    });
    this.slider.addEventListener("input", () => this.moveTo(this.slider.valueAsNumber));
    this.output = element("output", { id: "tick", for: "scrubber" });
    this.play = button("Play", () => (this.timer ? this.pause() : this.start()), { id: "play" });
    this.element = element("div", { class: "scrubber" }, this.play, this.slider, this.output);
  }

  /** @param {number} index */
  moveTo(index) {
    const tick = this.ticks[index];
    if (tick === undefined) return;
    this.slider.valueAsNumber = index;
    this.output.textContent = `tick ${tick}` + (tick > this.first ? ` (+${tick - this.first})` : "");
    this.slider.setAttribute("aria-valuetext", `tick ${tick}`);
    for (const listener of this.listeners) listener(tick);
  }

  /** @param {number} tick */
  moveToTick(tick) {
    this.moveTo(Math.max(this.ticks.indexOf(tick), 0));
  }

  start() {
    const isAtEnd = () => this.slider.valueAsNumber === this.ticks.length - 1;
    if (isAtEnd()) this.moveTo(0);
    this.play.textContent = "Pause";
    this.timer = setInterval(() => {
      this.moveTo(this.slider.valueAsNumber + 1);
      if (isAtEnd() || !this.element.isConnected) this.pause();
    }, PLAY_STEP_MS);
  }

  pause() {
    clearInterval(this.timer);
    this.timer = 0;
    this.play.textContent = "Play";
  }
}

/**
 * @param {string} name
 * @param {SpreadSample[]} spread
 * @param {number} most The largest count of the whole timeline.
 * @param {Scrubber} scrubber
 */
function spreadLane(name, spread, most, scrubber) {
  const counts = spread.map((sample) => sample.components.find((each) => each[0] === name)?.[1]);
  const words = (/** @type {number | undefined} */ count) =>
    count === undefined ? "agrees" : count === 0 ? "differs" : grouped(count);
  const slots = spread.map(({ tick }, index) => {
    const count = counts[index];
    const lastCounted = counts.slice(0, index + 1).findLast(Boolean) ?? 1;
    const share = Math.log1p(lastCounted) / Math.log1p(most);
    const slot = element(
      "span",
      { title: `tick ${tick}: ${words(count)}` },
      count !== undefined &&
        element("i", { class: count ? "" : "uncounted", style: `height: ${15 + 85 * share}%` }),
    );
    slot.addEventListener("click", () => scrubber.moveToTick(tick));
    return slot;
  });
  const now = element("span", { class: "count" });
  scrubber.listeners.push((tick) => {
    const index = spread.findIndex((sample) => sample.tick === tick);
    slots.forEach((slot, each) => slot.classList.toggle("now", each === index));
    now.textContent = index < 0 ? "" : words(counts[index]);
  });
  const first = counts.findIndex((count) => count !== undefined);
  const latest = spread[first]?.tick ?? 0;
  const earliest = (spread[first - 1]?.tick ?? latest - 1) + 1;
  const since = earliest < latest ? `${earliest}–${latest}` : latest;
  return [
    element(
      "span",
      { class: "lane-name", title: name },
      name || "(fields)",
      element("small", {}, `from tick ${since}`),
    ),
    element("div", { class: "lane" }, ...slots),
    now,
  ];
}

/**
 * @param {SpreadSample[]} spread
 * @param {Scrubber} scrubber
 */
export function timelineCard(spread, scrubber) {
  const all = spread.flatMap((sample) => sample.components);
  const names = [...new Set(all.map((each) => each[0]))];
  const most = all.reduce((largest, each) => Math.max(largest, each[1]), 1);
  const stride = Math.ceil(spread.length / TICK_LABELS);
  const labels = spread.map(({ tick }, index) => element("span", {}, index % stride === 0 && String(tick)));
  const hint =
    `It reaches ${counted(names.length, "component", "components")}. Bars count the entities that differ, on a log scale; later ticks are sampled, so a lane may give the range of ticks in which it starts.` +
    (all.some((each) => each[1] === 0) ? " A hollow bar differs, but has no state to count from." : "");
  return card(
    "timeline",
    "How it spreads",
    hint,
    element(
      "div",
      { class: "lanes" },
      ...names.flatMap((name) => spreadLane(name, spread, most, scrubber)),
      element("small", {}, "tick"),
      element("div", { class: "axis" }, ...labels),
    ),
  );
}
