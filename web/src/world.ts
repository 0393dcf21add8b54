import { loadEngine } from './engine.js';
import { isSwardError, refusal } from './errors.js';
import type { Layer, Rules, View } from './generated/rules.js';
import { Handle } from './handle.js';
import { bytesOf, entriesOf, floatsOf, withInputs } from './inputs.js';
import { type Listener, Listeners } from './listeners.js';
import { RULES_FILE, RulesText } from './rules_text.js';
import { Surface, type SurfaceOptions } from './surface.js';
import type { Bytes, Collider, Explanation, FileData, Files, Found, GroundInfo, Heights, Instance } from './types.js';
import type { InstanceId, Layers, Point, Problem, Rect, Stats, Vector, WorldEvents } from './types.js';
import { Viewer, type ViewerOptions } from './viewer.js';
import { Wind } from './wind.js';

export interface WorldOptions {
  /** The files that the rules name, by their paths. */
  files?: Files;
  /** Whether it records its changes for `takeDelta`, as a server does. */
  makesDeltas?: boolean;
  /** Whether the `warnings` also go to the console. The default is true. */
  logsWarnings?: boolean;
}

export interface TextOptions extends WorldOptions {
  /** The world file's path among the `files`, and in messages. The default is `world.toml`. */
  path?: string;
  /** Heights that stand in for the text's `[ground]`. */
  ground?: Heights;
}

/** Changes to a layer. A `null` takes a filter or another optional key away. */
export type LayerChanges = { [Key in keyof Layer]?: Layer[Key] | null };

/** The most samples that `heights` returns, which is a sixteenth of all the memory that there can be. */
const MOST_SAMPLES = 2 ** 26;

function worded({ key, file, line, message }: Problem): string {
  return [key ?? [file, line].filter(Boolean).join(':'), message].filter(Boolean).join(': ');
}

async function start(text: string, options: TextOptions): Promise<Handle> {
  const { files = {}, path = 'world.toml', makesDeltas = false } = options;
  const engine = await loadEngine(entriesOf(files).length > 0);
  return new Handle(
    engine,
    withInputs(engine, options, (inputs) => inputs.start(path, text, makesDeltas)),
  );
}

/** Plants on a ground. It draws nothing, so it also runs in a worker and in Node. */
export class World {
  readonly wind: Wind;
  /** @internal */
  readonly handle: Handle;
  /** @internal The file of each mesh that the rules have in memory. */
  readonly meshFiles = new Map<string, FileData>();
  #locate = (problem: Problem) => problem;
  readonly #listeners = new Listeners();

  /** @internal */
  constructor(handle: Handle) {
    this.handle = handle;
    this.wind = new Wind(handle);
  }

  /** Starts a world from rules, which have the same keys as a world file. */
  static async create(rules: Rules, options: WorldOptions = {}): Promise<World> {
    const written = new RulesText(rules);
    const files = new Map([...entriesOf(options.files ?? {}), ...written.files]);
    const inputs = { ...options, files, ground: written.ground, path: RULES_FILE };
    const handle = await start(written.text, inputs).catch((error: unknown) => {
      if (!isSwardError(error)) throw error;
      const problems = error.problems.map(written.located);
      const errors = problems.filter((problem) => !problem.isWarning);
      throw refusal(errors.map(worded).join('\n'), problems);
    });
    const world = new World(handle);
    world.#locate = written.located;
    for (const [name, { file }] of Object.entries(rules.meshes ?? {})) {
      if (typeof file === 'object') world.meshFiles.set(name, file);
    }
    return world.#logged(options);
  }

  /** Starts a world from a world file's text. */
  static async fromText(text: string, options: TextOptions = {}): Promise<World> {
    return new World(await start(text, options)).#logged(options);
  }

  #logged({ logsWarnings = true }: WorldOptions): this {
    for (const warning of logsWarnings ? this.warnings : []) console.warn(`Sward: ${worded(warning)}`);
    return this;
  }

  /** What is doubtful in the rules, though they work. */
  get warnings(): Problem[] {
    return (this.handle.raw.warnings() as Problem[]).map(this.#locate);
  }

  /** The rules' `view`: where a camera could start, and the sun. */
  get view(): View {
    return this.handle.raw.view() as View;
  }

  /** Frees its memory. Any call after this throws. */
  dispose(): void {
    this.handle.dispose();
  }

  // ---- Running ----

  addViewer(position: Vector, options: ViewerOptions = {}): Viewer {
    return new Viewer(this.handle, position, options);
  }

  /** Does up to one `budget` of work, advances the wind to the game's time, and calls the listeners. */
  tick(seconds: number): void {
    if (!Number.isFinite(seconds)) throw refusal("a tick needs the game's time in seconds");
    this.handle.raw.tick(seconds);
    this.#tell();
  }

  /** Does all the work that there is, as behind a loading screen, and calls the listeners. */
  settle(): void {
    this.handle.raw.settle();
    this.#tell();
  }

  #tell(): void {
    const events: unknown = this.handle.raw.take_events(this.#listeners.wantInstances);
    if (events) this.#listeners.tell(events as []);
  }

  /** Adds a listener, and returns a function that removes it. */
  on<Name extends keyof WorldEvents>(name: Name, listener: Listener<Name>): () => void {
    return this.#listeners.add(name, listener);
  }

  /** Whether everything around the viewers has grown. */
  get isSettled(): boolean {
    return this.handle.raw.is_settled();
  }

  /** The time of the last tick, or of the save that has been loaded since. */
  get seconds(): number {
    return this.handle.raw.seconds();
  }

  /** The milliseconds that a tick may take. The default is 0.5. */
  get budget(): number {
    return this.handle.raw.budget();
  }

  set budget(milliseconds: number) {
    this.handle.raw.set_budget(milliseconds);
  }

  get stats(): Stats {
    return this.handle.raw.stats() as Stats;
  }

  // ---- Rules ----

  get layerNames(): string[] {
    return this.handle.raw.layer_names() as string[];
  }

  /** Returns a copy of all of a layer's keys. */
  layer(name: string): Layer {
    return this.handle.raw.layer(name) as Layer;
  }

  /** Changes some of a layer's keys. Only what they touch grows again. */
  setLayer(name: string, changes: LayerChanges): void {
    this.handle.raw.set_layer(name, changes);
  }

  /** Thins the layers that have `thins`, from 1 for all their plants down to 0. */
  setQuality(quality: number): void {
    this.handle.raw.set_quality(quality);
  }

  addSurface(options: SurfaceOptions): Surface {
    return new Surface(this.handle, options);
  }

  // ---- The ground ----

  get ground(): GroundInfo {
    return this.handle.raw.ground() as GroundInfo;
  }

  /** It is undefined over a hole, and past the ground's edge. */
  heightAt(x: number, z: number): number | undefined {
    return this.handle.raw.height_at(x, z);
  }

  /** Returns a copy of a rectangle of samples, from a `[column, row]` on. A hole is a `NaN`. */
  heights(first: Point, size: Point): Float32Array {
    if (size[0] * size[1] > MOST_SAMPLES) throw refusal(`\`size\` has more than ${String(MOST_SAMPLES)} samples`);
    return this.handle.raw.heights(first, size);
  }

  /** Tells it that your game has changed a rectangle of samples. Plants follow, as after a dig. */
  writeHeights(first: Point, columns: number, heights: ArrayLike<number>): void {
    this.handle.raw.write_heights(first, columns, floatsOf(heights));
  }

  /** Lowers the ground by `depth` meters at its center. A negative depth raises it. */
  dig(at: Point, radius: number, depth: number): void {
    this.handle.raw.raise(at, radius, -depth);
  }

  flatten(at: Point, radius: number, height: number): void {
    this.handle.raw.flatten(at, radius, height);
  }

  smooth(at: Point, radius: number): void {
    this.handle.raw.smooth(at, radius);
  }

  cutHole(at: Point, radius: number): void {
    this.handle.raw.cut_hole(at, radius);
  }

  fillHole(at: Point, radius: number): void {
    this.handle.raw.fill_hole(at, radius);
  }

  // ---- Felling and planting ----

  fell({ layer, id }: InstanceId): void {
    this.handle.raw.fell(layer, id);
  }

  bringBack({ layer, id }: InstanceId): void {
    this.handle.raw.bring_back(layer, id);
  }

  fellInCircle(at: Point, radius: number, layers: Layers = 'all'): void {
    this.handle.raw.fell_in_circle(at, radius, layers);
  }

  bringBackInCircle(at: Point, radius: number, layers: Layers = 'all'): void {
    this.handle.raw.bring_back_in_circle(at, radius, layers);
  }

  /** Stands one more instance of a mesh on the ground, turned by `yaw` degrees. */
  plant(mesh: string, at: Point, { yaw = 0, scale = 1 } = {}): Instance {
    return this.handle.raw.plant(mesh, at, yaw, scale) as Instance;
  }

  /** Paints one of the rules' `masks` toward a value from 0 to 1. */
  paintMask(mask: string, at: Point, radius: number, value: number): void {
    this.handle.raw.paint(mask, at, radius, value);
  }

  // ---- Queries. They throw where no viewer has grown the plants, and never give a false empty. ----

  /** It is undefined if that plant does not stand. */
  find({ layer, id }: InstanceId): Found | undefined {
    return this.handle.raw.find(layer, id) as Found | undefined;
  }

  /** Like the other searches, it throws where no viewer has grown the plants yet. */
  nearest(position: Vector, reach: number, layers: Layers = 'colliding'): Found | undefined {
    return this.handle.raw.nearest(position, reach, layers) as Found | undefined;
  }

  /** Finds the first trunk or box along a ray. It passes through the ground, and throws where no viewer has grown the plants yet. */
  castRay(origin: Vector, direction: Vector, reach: number, layers: Layers = 'colliding'): Found | undefined {
    return this.handle.raw.cast_ray(origin, direction, reach, layers) as Found | undefined;
  }

  /** Finds where a ray meets the ground. It works anywhere. */
  castRayAtGround(origin: Vector, direction: Vector): Vector | undefined {
    return this.handle.raw.cast_ray_at_ground(origin, direction) as Vector | undefined;
  }

  /** It throws where no viewer has grown the plants yet. */
  inSphere(center: Vector, radius: number, layers: Layers = 'colliding'): Found[] {
    return this.handle.raw.in_sphere(center, radius, layers) as Found[];
  }

  /** It throws where no viewer has grown the plants yet. */
  inBox(low: Vector, high: Vector, layers: Layers = 'colliding'): Found[] {
    return this.handle.raw.in_box(low, high, layers) as Found[];
  }

  /** All that are within a viewer's `colliderRange` now. */
  get colliders(): Collider[] {
    return this.handle.raw.colliders() as Collider[];
  }

  /** Says why each layer does or does not grow at a place. It works anywhere. */
  explain(position: Vector): Explanation[] {
    return this.handle.raw.explain(position) as Explanation[];
  }

  /**
   * A hash of all that stands in a rectangle, as `sward bake --region` prints it. It works anywhere. To
   * compare two machines with different `quality`, ask for it `atFullQuality`.
   */
  digest(rect: Rect, { atFullQuality = false } = {}): string {
    return this.handle.raw.digest(rect, atFullQuality);
  }

  // ---- Saves and multiplayer ----

  /** Returns all that play has changed. Every other host of Sward can load it. */
  save(): Uint8Array {
    return this.handle.raw.save();
  }

  /** Replaces all that play has changed, and returns warnings. Go on ticking from `seconds`. */
  load(save: Bytes): Problem[] {
    return this.handle.raw.load(bytesOf(save)) as Problem[];
  }

  /** Returns what play has changed since the last delta, if anything has. It needs `makesDeltas`. */
  takeDelta(): Uint8Array | undefined {
    return this.handle.raw.take_delta();
  }

  /** Applies a server's deltas, each once and in order. Returns warnings. */
  applyDelta(delta: Bytes): Problem[] {
    return this.handle.raw.apply_delta(bytesOf(delta)) as Problem[];
  }
}
