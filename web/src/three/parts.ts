// Keeps the scene equal to the draw layer.

import type { Intersection, Object3D, Raycaster, Vector3 } from 'three';

import type { RawParts } from '../generated/full.js';
import type { Instance } from '../types.js';
import type { World } from '../world.js';
import { Drawn } from './drawn.js';
import { Model, Style, type Workshop } from './models.js';

/** The numbers in a row of changes: eight whole ones, and then these. */
const [ORIGIN, LOW, HIGH, ENDS, ROW] = [8, 11, 14, 17, 21];
/** With more parts than this waiting to be freed, that no longer waits for spare time. */
const MOST_SPENT = 64;
type Whole = [number, number, number, number, number, number, number, number];

export class Parts {
  readonly raw: RawParts;
  readonly drawn = new Map<number, Drawn>();
  /** The meshes that wait for their models. */
  readonly wanted = new Set<string>();
  readonly #models = new Map<string, Model>();
  readonly #styles = new Map<number, Style>();
  /** The stamp with which each broken mesh was tried. */
  readonly #failed = new Map<string, string>();
  /** The changes that wait to be applied, from `#next` on. */
  #rows: Float64Array = new Float64Array();
  #next = 0;
  /** Parts that are gone. They show until those that replace them do, so that nothing flickers. */
  readonly #retired: Drawn[] = [];
  /** Parts that are hidden, and wait to be freed. */
  readonly #spent: Drawn[] = [];
  #range = 1;

  constructor(
    readonly world: World,
    readonly parent: Object3D,
    readonly workshop: Workshop,
    readonly hasImpostors: boolean,
  ) {
    this.raw = new world.handle.engine.calls.RawParts();
  }

  /** A factor on every distance at which plants fade. */
  set range(factor: number) {
    this.#range = factor;
    for (const style of this.#styles.values()) style.scaleEnds(factor);
  }

  /** Drops the models that the rules no longer have, and asks for those that they lack. */
  checkModels(): void {
    const { raw } = this.world.handle;
    for (const [name, model] of this.#models) {
      if (raw.model_stamp(name) !== model.stamp) this.#drop(model);
    }
    for (const name of raw.used_meshes() as string[]) {
      if (!this.#models.has(name)) this.wanted.add(name);
    }
  }

  /** Makes one of the wanted models, which may take some tenths of a second. One that throws is not tried again. */
  makeModel(): void {
    const [name = ''] = this.wanted;
    this.wanted.delete(name);
    const stamp = this.world.handle.raw.model_stamp(name);
    if (stamp === undefined || this.#failed.get(name) === stamp) return;
    this.#failed.set(name, stamp);
    const model = new Model(this.world, name, stamp, this.hasImpostors);
    this.#failed.delete(name);
    this.#models.set(name, model);
    this.raw.set_lods(name, model.lods);
  }

  #drop(model: Model): void {
    for (const [index, part] of this.drawn) if (part.style.model === model) this.#retire(index);
    for (const part of [...this.#retired.splice(0), ...this.#spent.splice(0)]) part.dispose();
    for (const [index, style] of this.#styles) {
      if (style.model !== model) continue;
      style.dispose();
      this.#styles.delete(index);
    }
    model.dispose();
    this.#models.delete(model.name);
  }

  #retire(index: number): void {
    const part = this.drawn.get(index);
    if (part) this.#retired.push(part);
    this.drawn.delete(index);
  }

  /** It is undefined until its model has been made. */
  #style(index: number): Style | undefined {
    if (!this.#styles.has(index)) {
      const [layer, mesh] = this.raw.style(index) as [string, string];
      const model = this.#models.get(mesh);
      if (model) this.#styles.set(index, new Style(layer, model, this.workshop));
      else this.wanted.add(mesh);
    }
    return this.#styles.get(index);
  }

  get isSettled(): boolean {
    return this.raw.is_settled() && this.wanted.size === 0 && this.#next >= this.#rows.length;
  }

  /** Works for about some microseconds, or to the end for a negative number. */
  sync(microseconds: number): void {
    if (microseconds < 0) this.#applyRows(Infinity);
    // All that has been taken from the draw layer is applied before more is.
    if (this.#next >= this.#rows.length && this.raw.sync(this.world.handle.raw, microseconds >> 1)) {
      [this.#rows, this.#next] = [this.raw.take_rows(), 0];
    }
    if (this.#next >= this.#rows.length && this.#spent.length === 0) return;
    const end = microseconds < 0 ? Infinity : performance.now() + microseconds / 1000;
    this.#applyRows(end);
    do this.#spent.pop()?.dispose();
    while (this.#spent.length > 0 && (performance.now() < end || this.#spent.length > MOST_SPENT));
  }

  #applyRows(end: number): void {
    while (this.#next < this.#rows.length) {
      this.#apply(this.#rows.subarray(this.#next, (this.#next += ROW)));
      if (performance.now() >= end) break;
    }
    if (this.#next < this.#rows.length) return;
    for (const part of this.#retired.splice(0)) this.#spent.push(part.hide());
  }

  #apply(row: Float64Array): void {
    const [index, level, styleIndex, variant, capacity, count, start, end] = row as unknown as Whole;
    const style = level < 0 ? undefined : this.#style(styleIndex);
    if (!style) {
      this.#retire(index);
      return;
    }
    let part = this.drawn.get(index);
    const kept = part?.slots.colors.length === 4 * capacity ? part.slots : undefined;
    const slots = kept ?? { matrices: new Float32Array(12 * capacity), colors: new Uint8Array(4 * capacity) };
    const [first, last] = kept ? [start, Math.min(end, count)] : [0, count];
    if (first < last) this.raw.write(index, first, last, slots.matrices, slots.colors);
    if (kept && part?.style === style && part.variant === variant && part.level === level) {
      if (first < last) part.upload(first, last);
    } else {
      // If only its level has changed, there is no gap to cover.
      if (part?.count === count) this.#spent.push(part.hide());
      else this.#retire(index);
      part = new Drawn(style, variant, level, slots, this.parent);
      this.drawn.set(index, part);
    }
    if (style.ends.some((own, at) => own !== row[ENDS + at])) {
      style.ends.set(row.subarray(ENDS));
      style.scaleEnds(this.#range);
    }
    part.count = count;
    part.origin.fromArray(row, ORIGIN);
    part.box.min.fromArray(row, LOW).sub(part.origin);
    part.box.max.fromArray(row, HIGH).sub(part.origin);
    part.place(row[ENDS + 2] !== 0);
  }

  /** Returns each hit with its plant. */
  raycast(raycaster: Raycaster, eye: Vector3): [Intersection, Instance][] {
    this.#applyRows(Infinity);
    return [...this.drawn].flatMap(([index, part]) =>
      part.raycast(raycaster, eye, (part.style.ends[1] ?? 0) * this.#range).map((hit): [Intersection, Instance] => {
        return [hit, this.raw.instance(this.world.handle.raw, index, hit.instanceId ?? 0) as Instance];
      }),
    );
  }

  dispose(): void {
    for (const model of this.#models.values()) this.#drop(model);
    this.raw.free();
  }
}
