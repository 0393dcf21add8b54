import {
  type Camera,
  type Intersection,
  type Material,
  Matrix4,
  Object3D,
  type Raycaster,
  Vector2,
  Vector3,
} from 'three';

import { refusal } from '../errors.js';
import type { Instance } from '../types.js';
import type { Viewer } from '../viewer.js';
import type { World } from '../world.js';
import { Constants } from './constants.js';
import { Parts } from './parts.js';
import type { MakeSwaying } from './swaying.js';
import { Terrain } from './terrain.js';
import { forWebGL } from './webgl.js';

/** A `WebGLRenderer` or a `WebGPURenderer`. */
export interface Renderer {
  getDrawingBufferSize(target: Vector2): Vector2;
}

export interface ForestOptions {
  /** Whether it draws the ground, and the surfaces that come from files. By default your scene does. */
  terrain?: boolean;
  /** Whether it draws the rules' water. By default it does if it draws the terrain. */
  water?: boolean;
  /** Whether the terrain goes on past its edge, as hills to the horizon. */
  backdrop?: boolean;
  /** Whether distant plants are drawn as flat pictures. The default is true. */
  impostors?: boolean;
  /** The meters around the camera within which plants get colliders. The default is 0, for none. */
  colliderRange?: number;
  /** It is called as the models are made, with a share from 0 to 1. */
  onProgress?: (share: number) => void;
  /** It is called with each material that the forest has made for a plant, so that you can change it. */
  onMaterial?: (material: Material, of: { layer: string; mesh: string }) => void;
}

export interface ForestStats {
  /** The plants that are near enough to be drawn, in any direction. */
  readonly instances: number;
  /** The draw calls for those, before three.js culls any. */
  readonly drawCalls: number;
}

/** The microseconds that a frame spends on new plants, and as many on new ground. */
const BUDGET = 300;
/** While it catches up, a frame spends this share of its length on that, within these milliseconds. */
const [HURRY, LEAST_HURRY, MOST_HURRY] = [0.4, 6, 250];
/** It catches up after a frame of this many seconds, or after a leap of this many meters. */
const [SLOW_FRAME, LEAP] = [0.1, 50];

async function swayingFor(renderer: Renderer, world: World, sharedRows: Uint32Array): Promise<MakeSwaying> {
  const { shader_source } = world.handle.engine.calls;
  if ('isWebGLRenderer' in renderer) return forWebGL(shader_source(false), sharedRows);
  if ('isRenderer' in renderer) return (await import('./nodes.js')).forNodes(shader_source, sharedRows);
  throw refusal('a forest needs a WebGLRenderer or a WebGPURenderer');
}

/**
 * A world's plants in a three.js scene. The world's coordinates are this object's own, so to shift your
 * origin, move it along with everything else.
 */
export class Forest extends Object3D {
  /** A factor on the detail. With 0.5, each level of detail ends at half its distance. */
  lodBias = 1;
  readonly #renderer: Renderer;
  readonly #options: ForestOptions;
  readonly #constants: Constants;
  readonly #parts: Parts;
  readonly #hits = new WeakMap<Intersection, Instance>();
  readonly #eye = new Vector3();
  readonly #lastEye = new Vector3();
  readonly #size = new Vector2();
  /** What the draw layer was last told of the camera. Each call with a fraction would be garbage. */
  readonly #lens = new Vector2();
  readonly #fromScene = new Matrix4();
  #terrain: Terrain | undefined;
  #viewer: Viewer | undefined;
  #range = 1;
  #focalLength = 1;
  #revision = -1;
  #generation = -1;
  #isBehind = true;
  #isDisposed = false;

  private constructor(
    readonly world: World,
    renderer: Renderer,
    options: ForestOptions,
    [constants, makeSwaying]: [Constants, MakeSwaying],
  ) {
    super();
    this.name = 'forest';
    this.#renderer = renderer;
    this.#options = options;
    this.#constants = constants;
    const workshop = { constants, makeSwaying, onMaterial: options.onMaterial };
    this.#parts = new Parts(world, this, workshop, options.impostors ?? true);
  }

  /** Makes the models of the world's meshes. It lets the page draw between them. */
  static async create(world: World, renderer: Renderer, options: ForestOptions = {}): Promise<Forest> {
    const constants = new Constants(world.handle);
    const makeSwaying = await swayingFor(renderer, world, constants.words);
    const forest = new Forest(world, renderer, options, [constants, makeSwaying]);
    try {
      forest.#followRules();
      const { wanted } = forest.#parts;
      for (const count = wanted.size; wanted.size > 0;) {
        options.onProgress?.(1 - wanted.size / count);
        await new Promise((resolve) => setTimeout(resolve));
        forest.#parts.makeModel();
      }
    } catch (error) {
      forest.dispose();
      throw error;
    }
    options.onProgress?.(1);
    return forest;
  }

  /** A factor on the distances at which plants grow, fade and cast shadows. Lower it on a slow device. */
  get range(): number {
    return this.#range;
  }

  set range(factor: number) {
    if (!(factor > 0 && factor < Infinity)) throw refusal(`\`range\` is ${String(factor)}, but must be over 0`);
    const { colliderRange } = this.#options;
    this.#viewer?.set(this.#eye.toArray(), { radiusScale: factor, colliderRange });
    this.#parts.range = this.#range = factor;
  }

  /** Whether everything around the camera has grown, and is in the scene. */
  get isSettled(): boolean {
    return this.world.isSettled && this.#parts.isSettled && (this.#terrain?.isSettled ?? true);
  }

  get stats(): ForestStats {
    const stats = { instances: 0, drawCalls: 0 };
    for (const part of this.#parts.drawn.values()) {
      stats.instances += part.count;
      stats.drawCalls += part.drawCalls;
    }
    return stats;
  }

  /**
   * Ticks the world, and grows and draws it around a camera. Call it once a frame, before you render.
   * `seconds` is the game's time. Without it, the forest keeps the time itself.
   */
  update(camera: Camera, seconds?: number): void {
    const before = this.world.seconds;
    const now = seconds ?? before + this.world.handle.elapsed();
    this.#look(camera);
    this.#isBehind ||= now - before > SLOW_FRAME || this.#eye.distanceToSquared(this.#lastEye) > LEAP * LEAP;
    const hurry = Math.min(Math.max(1000 * HURRY * (now - before), LEAST_HURRY), MOST_HURRY);
    const end = this.#isBehind ? performance.now() + hurry : 0;
    do {
      this.world.tick(now);
      this.#draw(BUDGET);
      this.#isBehind &&= !this.isSettled;
    } while (this.#isBehind && performance.now() < end);
    this.#constants.update(this.#eye, this.#focalLength, this.#fromScene);
  }

  /** Grows and draws everything around a camera at once, as behind a loading screen. */
  settle(camera: Camera): void {
    this.#look(camera);
    this.world.settle();
    do this.#draw(-1);
    while (this.#parts.wanted.size > 0);
    this.#isBehind = false;
    this.#constants.update(this.#eye, this.#focalLength, this.#fromScene);
  }

  #draw(microseconds: number): void {
    if (this.#parts.wanted.size > 0) this.#parts.makeModel();
    if (microseconds < 0 && this.#parts.wanted.size > 0) return;
    this.#parts.sync(microseconds);
    this.#terrain?.update(this.#eye, microseconds);
  }

  #look(camera: Camera): void {
    if (this.#isDisposed) throw refusal('the forest has been disposed');
    this.#followRules();
    this.updateWorldMatrix(true, false);
    camera.updateWorldMatrix(true, false);
    this.#fromScene.copy(this.matrixWorld).invert();
    this.#lastEye.copy(this.#eye);
    const eye = this.#eye.setFromMatrixPosition(camera.matrixWorld).applyMatrix4(this.#fromScene);
    const { colliderRange } = this.#options;
    if (!this.#viewer || !eye.equals(this.#lastEye)) {
      this.#viewer ??= this.world.addViewer(eye.toArray(), { radiusScale: this.#range, colliderRange });
      this.#viewer.move(eye.x, eye.y, eye.z);
      this.#parts.raw.set_eye(eye.x, eye.y, eye.z);
    }

    const { elements } = camera.projectionMatrix;
    const scale = this.matrixWorld.getMaxScaleOnAxis();
    const pixels = 0.5 * this.#renderer.getDrawingBufferSize(this.#size).y * elements[5] * this.lodBias;
    const isFlat = elements[15] === 1;
    const far = (camera as { far?: number }).far ?? Infinity;
    // The corners of the view are farther away than its far plane.
    const limit = isFlat ? pixels * scale : (2 * far) / scale;
    if (this.#lens.x === pixels && this.#lens.y === limit) return;
    this.#lens.set(pixels, limit);
    this.#focalLength = isFlat ? Infinity : pixels;
    this.#parts.raw.set_lens(this.#focalLength, isFlat ? limit : Infinity, isFlat ? Infinity : limit);
  }

  #followRules(): void {
    const { handle } = this.world;
    if (this.#revision === handle.raw.revision()) return;
    [this.#revision, this.#isBehind] = [handle.raw.revision(), true];
    this.#parts.checkModels();
    if (this.#generation === handle.raw.generation()) return;
    this.#generation = handle.raw.generation();
    const { terrain: drawsGround = false, water: drawsWater = drawsGround, backdrop = false } = this.#options;
    this.#terrain?.dispose();
    this.#terrain = undefined;
    if (drawsGround || drawsWater) {
      this.#terrain = new Terrain(handle, this, { drawsGround, drawsWater, hasBackdrop: backdrop });
    }
  }

  /** A `Raycaster` calls this. It hits plants as they stand in still air. */
  override raycast(raycaster: Raycaster, intersections: Intersection[]): void {
    if (this.#isDisposed) return;
    for (const [hit, instance] of this.#parts.raycast(raycaster, this.#eye)) {
      this.#hits.set(hit, instance);
      intersections.push(hit);
    }
  }

  /** Returns the plant that a `Raycaster` has hit. It is undefined for a hit of anything else. */
  instanceOf(hit: Intersection | undefined): Instance | undefined {
    return hit && this.#hits.get(hit);
  }

  /** A copy of a scene has an empty object in its place. For a second view, create another forest. */
  override clone(): this {
    return new Object3D().copy(this, false) as this;
  }

  /** Leaves the scene, and frees all that it has made. The world, and your own materials, stay. */
  override dispose(): void {
    if (this.#isDisposed) return;
    this.#isDisposed = true;
    this.removeFromParent();
    this.#viewer?.remove();
    this.#parts.dispose();
    this.#terrain?.dispose();
    this.#constants.dispose();
    super.dispose();
  }
}
