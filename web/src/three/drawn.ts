// One part of the draw layer in the scene: its instances, and a mesh for each of its materials.

import {
  Box3,
  InstancedBufferAttribute,
  type InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  type Intersection,
  Matrix4,
  Mesh,
  type Object3D,
  type Raycaster,
  Sphere,
  Vector3,
} from 'three';

import type { Style } from './models.js';
import type { Shape } from './shapes.js';

class PartMesh extends Mesh<InstancedBufferGeometry> {
  hasBeenDrawn = false;
  override onBeforeRender(): void {
    this.hasBeenDrawn = true;
  }
  override onBeforeShadow(): void {
    this.hasBeenDrawn = true;
  }
  /** The forest casts the ray, since its shape is not where its instances are. */
  override raycast(): void {}
}

/** Twelve floats and four bytes for each slot. */
export interface Slots {
  matrices: Float32Array;
  colors: Uint8Array;
}

const [probe, local, sphere, pivot] = [new Mesh(), new Matrix4(), new Sphere(), new Vector3()];

/** Makes its range of pending uploads cover some more slots. */
function markDirty(buffer: InstancedInterleavedBuffer | InstancedBufferAttribute, start: number, end: number): void {
  const [old] = buffer.updateRanges;
  const first = Math.min(start, old?.start ?? start);
  const last = Math.max(end, old ? old.start + old.count : end);
  buffer.clearUpdateRanges();
  buffer.addUpdateRange(first, last - first);
  buffer.needsUpdate = true;
}

export class Drawn {
  count = 0;
  readonly origin = new Vector3();
  /** Around its instances, from its origin. */
  readonly box = new Box3();
  readonly #sphere = new Sphere();
  readonly #matrices: InstancedInterleavedBuffer;
  readonly #colors: InstancedBufferAttribute;
  readonly #meshes: [PartMesh, Shape][];

  constructor(
    readonly style: Style,
    readonly variant: number,
    readonly level: number,
    readonly slots: Slots,
    parent: Object3D,
  ) {
    this.#matrices = new InstancedInterleavedBuffer(slots.matrices, 12);
    this.#colors = new InstancedBufferAttribute(slots.colors, 4, true);
    const row = (index: number) => new InterleavedBufferAttribute(this.#matrices, 4, 4 * index);
    const instances = { swardRowA: row(0), swardRowB: row(1), swardRowC: row(2), swardTint: this.#colors };
    this.#meshes = style.model.shapesOf(variant, level).map((shape) => {
      const { material, depth, distance } = style.swaying(shape.material);
      const mesh = new PartMesh(shape.instanced(instances), material);
      [mesh.geometry.boundingBox, mesh.geometry.boundingSphere] = [this.box, this.#sphere];
      [mesh.customDepthMaterial, mesh.customDistanceMaterial] = [depth, distance];
      [mesh.name, mesh.layers] = [style.layer, parent.layers];
      [mesh.matrixAutoUpdate, mesh.receiveShadow] = [false, true];
      parent.add(mesh);
      return [mesh, shape];
    });
  }

  /** The draw calls that it takes in one view. */
  get drawCalls(): number {
    return this.#meshes.length;
  }

  upload(start: number, end: number): void {
    markDirty(this.#matrices, 12 * start, 12 * end);
    markDirty(this.#colors, 4 * start, 4 * end);
  }

  /** Call it after changing its count, its origin or its box. */
  place(castsShadows: boolean): void {
    this.box.getBoundingSphere(this.#sphere);
    for (const [mesh] of this.#meshes) {
      [mesh.geometry.instanceCount, mesh.castShadow] = [this.count, castsShadows];
      mesh.position.copy(this.origin);
      mesh.updateMatrix();
      mesh.matrixWorld.multiplyMatrices((mesh.parent as Object3D).matrixWorld, mesh.matrix);
    }
  }

  /** Tests its plants as they stand in still air, but for those that have faded out around an `eye`. */
  raycast(raycaster: Raycaster, eye: Vector3, fadeEnd: number): Intersection[] {
    const [object] = this.#meshes[0] ?? [];
    const [{ model }, hits] = [this.style, [] as Intersection[]];
    if (!object || !raycaster.ray.intersectsSphere(sphere.copy(this.#sphere).applyMatrix4(object.matrixWorld)))
      return hits;
    for (let slot = 0; slot < this.count; slot++) {
      local.identity().elements.splice(0, 12, ...this.slots.matrices.subarray(12 * slot, 12 * slot + 12));
      probe.matrixWorld.multiplyMatrices(object.matrixWorld, local.transpose());
      if (!raycaster.ray.intersectsSphere(sphere.copy(model.sphere).applyMatrix4(probe.matrixWorld))) continue;
      if (pivot.setFromMatrixPosition(local).add(this.origin).distanceTo(eye) >= fadeEnd) continue;
      const variant = this.level > model.coarsest ? (this.slots.colors[4 * slot + 3] ?? 0) : this.variant;
      for (const shape of model.shapesOf(variant, Math.min(this.level, model.coarsest))) {
        const own: Intersection[] = [];
        [probe.geometry, probe.material] = [shape.geometry, model.bases[shape.material]?.base ?? []];
        probe.raycast(raycaster, own);
        hits.push(...own.map((hit) => ({ ...hit, object, instanceId: slot })));
      }
    }
    return hits;
  }

  hide(): this {
    for (const [mesh] of this.#meshes) mesh.visible = false;
    return this;
  }

  dispose(): void {
    for (const [mesh, shape] of this.#meshes) {
      mesh.removeFromParent().dispose();
      shape.release(mesh.geometry, mesh.hasBeenDrawn);
    }
  }
}
