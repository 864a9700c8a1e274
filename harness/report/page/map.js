// Both runs' entities from above, at the scrubber's tick.
import { button, card, counted, element, grouped } from "./dom.js";

const MAP_MARGIN = 22;
const PICK_RADIUS = 12;

/** @typedef {[x: number, y: number]} Place */

/**
 * @param {Point} point
 * @returns {[Place | null, Place | null]} Where it is in each run, if it is there.
 */
function placesOf([, , ax, ay, bx = ax, by = ay]) {
  return [ax === null || ay === null ? null : [ax, ay], bx === null || by === null ? null : [bx, by]];
}

/**
 * The box around these points, without the few that have flown far away.
 * @param {Point[]} points
 */
function boundsOf(points) {
  const places = points.flatMap(placesOf).filter((place) => place !== null);
  const [across = [0, 0], up = [0, 0]] = [0, 1].map((axis) => {
    const values = Float64Array.from(places, (place) => place[axis] ?? 0).sort();
    const at = (/** @type {number} */ share) => values[Math.round(share * (values.length - 1))] ?? 0;
    const reach = at(0.98) - at(0.02) || Infinity;
    return /** @type {Place} */ ([Math.max(at(0), at(0.02) - reach), Math.min(at(1), at(0.98) + reach)]);
  });
  return {
    x: (across[0] + across[1]) / 2,
    y: (up[0] + up[1]) / 2,
    width: across[1] - across[0],
    height: up[1] - up[0],
  };
}

export class EntityMap {
  /**
   * @param {Frame[]} frames
   * @param {View} view
   * @param {import("./choice.js").Choice} choice
   */
  constructor(frames, view, choice) {
    this.frames = frames;
    this.view = view;
    this.frame = frames[0];
    this.choice = choice;
    choice.listeners.push((source) => {
      this.draw();
      if (source === "table") this.canvas.scrollIntoView({ block: "nearest" });
    });
    this.bounds = boundsOf(frames.flatMap((frame) => frame.points));
    this.zoom = 1;
    this.canvas = element("canvas", { role: "img" });
    this.readout = element("p", { id: "map-readout", class: "readout" });
    this.canvas.addEventListener("click", (event) => this.pick(event.offsetX, event.offsetY));
    new ResizeObserver(() => this.draw()).observe(this.canvas);
  }

  card() {
    const key = (/** @type {string} */ kind, /** @type {string} */ words) =>
      element("span", {}, element("span", { class: `dot ${kind}` }), words);
    const zoom = (/** @type {number} */ factor) => () => {
      this.zoom = Math.max(1, this.zoom * factor);
      this.draw();
    };
    return card(
      "map",
      "Where they are",
      `${this.view.divergence?.position_fields ?? ""}. Pick an entity here or in the table; zooming follows it.`,
      this.canvas,
      element(
        "div",
        { class: "bar" },
        element(
          "div",
          { class: "legend" },
          key("a", this.view.name_a),
          key("b", this.view.name_b),
          key("same", "the same in both"),
        ),
        element(
          "div",
          {},
          button("Zoom in", zoom(2), { id: "zoom-in" }),
          " ",
          button("Out", zoom(0.5)),
          " ",
          button("Fit", zoom(0)),
        ),
      ),
      this.readout,
    );
  }

  /** @param {number} tick */
  showTick(tick) {
    this.frame = this.frames.findLast((frame) => frame.tick <= tick) ?? this.frames[0];
    this.draw();
  }

  selectedPlaces() {
    const point = this.frame?.points.find((each) => each[0] === this.choice.entity);
    return point && placesOf(point);
  }

  /** @returns {(place: Place) => Place} From the world to the canvas. */
  projection() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const fit = Math.min(
      (width - 2 * MAP_MARGIN) / this.bounds.width,
      (height - 2 * MAP_MARGIN) / this.bounds.height,
    );
    const scale = (Number.isFinite(fit) ? fit : 1) * this.zoom;
    const followed = this.zoom > 1 ? this.selectedPlaces()?.find((place) => place !== null) : undefined;
    const [centreX, centreY] = followed ?? [this.bounds.x, this.bounds.y];
    return ([x, y]) => [width / 2 + (x - centreX) * scale, height / 2 - (y - centreY) * scale];
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  pick(x, y) {
    const project = this.projection();
    let nearest = PICK_RADIUS;
    let picked = "";
    for (const point of this.frame?.points ?? []) {
      for (const [atX, atY] of placesOf(point)
        .filter((place) => place !== null)
        .map(project)) {
        const distance = Math.hypot(atX - x, atY - y);
        if (distance < nearest) [nearest, picked] = [distance, point[0]];
      }
    }
    if (picked) this.choice.choose(picked, "map");
  }

  draw() {
    const pen = this.canvas.getContext("2d");
    if (!pen || !this.frame) return;
    this.canvas.width = this.canvas.clientWidth * devicePixelRatio;
    this.canvas.height = this.canvas.clientHeight * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    const paths = this.trace(this.frame.points);
    const style = getComputedStyle(this.canvas);
    for (const [kind, path] of Object.entries(paths)) {
      pen.fillStyle = pen.strokeStyle = style.getPropertyValue(`--map-${kind}`);
      pen.lineWidth = kind === "link" ? 1 : 1.5;
      if (kind === "same" || kind === "a") pen.fill(path);
      else pen.stroke(path);
    }
    this.describe(this.frame);
  }

  /** @param {Point[]} points */
  trace(points) {
    const paths = {
      same: new Path2D(),
      link: new Path2D(),
      b: new Path2D(),
      a: new Path2D(),
      selected: new Path2D(),
    };
    const project = this.projection();
    const isCrowded = points.length > 400 && this.zoom < 4;
    const size = isCrowded ? 1.2 : 2.8;
    const circle = (
      /** @type {Path2D} */ path,
      /** @type {Place} */ [x, y],
      /** @type {number} */ radius,
    ) => {
      path.moveTo(x + radius, y);
      path.arc(x, y, radius, 0, 2 * Math.PI);
    };
    for (const point of points) {
      const [a, b] = placesOf(point).map((place) => place && project(place));
      if (a) circle(point[1] ? paths.a : paths.same, a, size);
      if (b && point[1]) circle(paths.b, b, size * 1.75);
      if (a && b && point[1] && (!isCrowded || point[0] === this.choice.entity)) {
        paths.link.moveTo(...a);
        paths.link.lineTo(...b);
      }
      if (point[0] === this.choice.entity)
        for (const place of [a, b]) if (place) circle(paths.selected, place, 10);
    }
    return paths;
  }

  /** @param {Frame} frame */
  describe({ tick, points, entities }) {
    // The same count as the lanes and the table give, which has entities without a position too.
    const differing =
      this.view.divergence?.spread?.find((sample) => sample.tick === tick)?.entities ??
      points.filter((point) => point[1]).length;
    const drawn = points.length < entities ? `a sample of ${grouped(points.length)} from` : "all";
    const summary =
      `Tick ${tick}: ${counted(differing, "entity differs", "entities differ")}. ` +
      `The map has ${drawn} ${grouped(entities)} with a position.`;
    const places = this.selectedPlaces()?.map((place) => (place ? `(${place.join(", ")})` : "nowhere"));
    const where = !places
      ? "is not drawn"
      : places[0] === places[1]
        ? `is at ${places[0]} in both`
        : `is at ${places.join(" vs ")}`;
    this.readout.textContent =
      this.choice.entity === undefined ? summary : `${summary} Entity ${this.choice.text()} ${where}.`;
    this.canvas.setAttribute("aria-label", summary);
  }
}
