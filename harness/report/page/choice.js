// The entity that the table and the map both follow.

/** @typedef {"table" | "search" | "map"} ChoiceSource */

export class Choice {
  /** @param {Divergence} divergence */
  constructor(divergence) {
    this.entity = divergence.entity;
    this.differences = [divergence, ...(divergence.spread ?? [])].flatMap((table) => table.differences ?? []);
    /** @type {((source: ChoiceSource) => void)[]} */
    this.listeners = [];
  }

  /**
   * @param {string} entity
   * @param {ChoiceSource} source
   */
  choose(entity, source) {
    this.entity = entity;
    for (const listener of this.listeners) listener(source);
  }

  /** The id as the table writes it: a name, or "17v2" for slot 17 in generation 2 if the ids are of that kind. */
  text() {
    const listed = this.differences.find((each) => each.entity === this.entity)?.entity_text;
    if (listed || this.entity === undefined) return listed ?? "";
    const id = BigInt(this.entity);
    const hasGenerations = this.differences.some((each) => /^\d+v\d+$/.test(each.entity_text ?? ""));
    return hasGenerations && id >> 32n > 0n ? `${BigInt.asUintN(32, id)}v${id >> 32n}` : this.entity;
  }
}
