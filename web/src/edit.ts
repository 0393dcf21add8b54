// The entry point `sward/edit`: a level with brushes, keys and undo, for an editor in a browser.

import { loadEngine } from './engine.js';
import { refusal } from './errors.js';
import type { RawLevel } from './generated/full.js';
import type { WindRules } from './generated/rules.js';
import { Handle } from './handle.js';
import { bytesOf, withInputs } from './inputs.js';
import type { Bytes, Files, Instance, Point, Rect } from './types.js';
import { World } from './world.js';

/** A round brush that has moved along a line since the last call. */
export interface Stroke {
  from: Point;
  to: Point;
  radius: number;
  /** How much it does at its center, from 0 to 1. The default is 1. */
  strength?: number;
  /** The outer share of the radius over which it fades. The default is 0.5. */
  falloff?: number;
}

function brushOf({ radius, strength = 1, falloff = 0.5 }: Stroke): number[] {
  return [radius, strength, falloff];
}

/**
 * A world file and the files that it names, open for editing. Each call is one undo step, unless it is
 * between `beginStroke` and `endStroke`. An edit with which the level would not load throws, and changes
 * nothing.
 */
export class Level {
  /**
   * It shows each edit at once. Draw it and query it, but make your changes through the level: some edits start
   * it afresh, and it then keeps only its viewers, its listeners and its time.
   */
  readonly world: World;
  #level: RawLevel | undefined;

  private constructor(level: RawLevel, world: World) {
    this.#level = level;
    this.world = world;
  }

  static async open(files: Files, path = 'world.toml'): Promise<Level> {
    const engine = await loadEngine(true);
    const level = withInputs(engine, { files }, (inputs) => new engine.calls.RawLevel(inputs, path));
    return new Level(level, new World(new Handle(engine, level.start())));
  }

  get #raw(): RawLevel {
    if (!this.#level) throw refusal('the level has been disposed');
    return this.#level;
  }

  #show(): void {
    this.#raw.show_in(this.world.handle.raw);
  }

  /** The world file's text, with all the edits. */
  get text(): string {
    return this.#raw.text();
  }

  /** Replaces the text. A change of the ground, meshes, masks, placed groups or surfaces ends the undo history. */
  setText(text: string): void {
    this.#raw.set_text(text);
    this.#show();
  }

  /** Adds a file, for a later text to name. */
  addFile(path: string, bytes: Bytes): void {
    this.#raw.add_file(path, bytesOf(bytes));
  }

  /** Changes a key such as `density` or `clumps.size`. A `null` takes an optional key away. */
  setLayerKey(layer: string, path: string, value: unknown): void {
    this.#raw.set_layer_key(layer, path, value);
    this.#show();
  }

  /** A copy of the keys of `[wind]`, if the level has that section. */
  get wind(): WindRules | undefined {
    return this.#raw.wind() as WindRules | undefined;
  }

  setWindKey(path: string, value: unknown): void {
    this.#raw.set_wind_key(path, value);
    this.#show();
  }

  /** Holds a brush on the ground for some seconds. A number flattens it toward that height. */
  sculpt(tool: 'raise' | 'lower' | 'smooth' | number, stroke: Stroke, seconds: number): void {
    this.#raw.sculpt(tool, stroke.from, stroke.to, brushOf(stroke), seconds);
    this.#show();
  }

  /** Turns an endless plain into a heightmap, which can be sculpted. There is then no ground outside it. */
  boundGround(rect: Rect): void {
    this.#raw.bound_ground(rect);
    this.#show();
  }

  /** Makes a layer grow whatever its rules say, or clears it, or lets its rules decide again. */
  paint(layer: string, paint: 'in' | 'out' | 'erase', stroke: Stroke): void {
    this.#raw.paint(layer, paint, stroke.from, stroke.to, brushOf(stroke));
    this.#show();
  }

  /** Takes one plant out of the level. */
  deleteInstance({ layer, id, mesh, position }: Pick<Instance, 'layer' | 'id' | 'mesh' | 'position'>): void {
    this.#raw.delete(layer, id, mesh, position);
    this.#show();
  }

  beginStroke(): void {
    this.#raw.begin_stroke();
  }

  /** Returns whether the stroke has changed anything. */
  endStroke(): boolean {
    const hasChanged = this.#raw.end_stroke();
    this.#show();
    return hasChanged;
  }

  get canUndo(): boolean {
    return this.#raw.can_undo();
  }

  get canRedo(): boolean {
    return this.#raw.can_redo();
  }

  undo(): void {
    this.#raw.undo();
    this.#show();
  }

  redo(): void {
    this.#raw.redo();
    this.#show();
  }

  /** Writes the edits into its files, and returns them all. The command line and the Godot plugin open them. */
  save(): Map<string, Uint8Array> {
    const files = new Map(this.#raw.save() as [string, Uint8Array][]);
    this.#show();
    return files;
  }

  /** Exports the plants in a rectangle as a `.glb`, with the ground under them unless you turn that off. */
  toGlb(rect: Rect, { terrain = true } = {}): Uint8Array {
    return this.#raw.to_glb(rect, terrain);
  }

  /** Frees its memory, and its world's. */
  dispose(): void {
    this.#level?.free();
    this.#level = undefined;
    this.world.dispose();
  }
}

/** The JSON Schema of a world file. A key's `x-slider` and `x-unit` are for making panels. */
export async function worldSchema(): Promise<object> {
  return JSON.parse((await loadEngine(true)).calls.world_schema()) as object;
}

/** The files of the built-in valley, as `sward init` writes them. */
export async function valleyFiles(): Promise<Map<string, Uint8Array>> {
  return new Map((await loadEngine(true)).calls.starter_files() as [string, Uint8Array][]);
}

/** Writes a world file that is green on a heightmap, as `sward init --heightmap` does. */
export async function textForHeightmap(files: Files, path: string): Promise<string> {
  const engine = await loadEngine(true);
  return withInputs(engine, { files }, (inputs) => engine.calls.text_for_heightmap(inputs, path));
}

/**
 * Rewrites a world file for someone who has only some of its files. Where one is missing, a mesh becomes an
 * oak, a mask loses its image, a surface its shape, and the ground becomes that of the `original` text.
 */
export async function textWithOnly(text: string, paths: readonly string[], original = ''): Promise<string> {
  return (await loadEngine(true)).calls.text_with_only(text, [...paths], original);
}
