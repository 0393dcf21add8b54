// Flies or walks the camera, by keys or by a stick.

import type { Bender, World } from 'sward';
import { MathUtils, type PerspectiveCamera, Vector2, Vector3 } from 'three';

import { byId } from './dom.js';

const [EYE_HEIGHT, BODY_RADIUS, WALKING_SPEED] = [1.7, 0.4, 4.5];
/** The keys that move along each of the camera's axes: against it, and with it. */
const AXES = [
  [
    ['KeyA', 'ArrowLeft'],
    ['KeyD', 'ArrowRight'],
  ],
  [['KeyQ'], ['KeyE']],
  [
    ['KeyW', 'ArrowUp'],
    ['KeyS', 'ArrowDown'],
  ],
];

/** Where the camera was when the page was left. */
interface Place {
  id: string;
  position: number[];
  turn: number[];
}
const PLACE_KEY = 'sward-playground-camera';
/** It is undefined where the browser allows no storage. */
const storage = await new Promise<Storage>((resolve) => resolve(sessionStorage)).catch(() => undefined);

export class Pilot {
  readonly #mode = byId('mode', 'select');
  readonly #keys = new Set<string>();
  readonly #stick = new Vector2();
  #world: World | undefined;
  #id = '';
  #feet: Bender | undefined;

  constructor(
    readonly camera: PerspectiveCamera,
    canvas: HTMLCanvasElement,
  ) {
    camera.rotation.order = 'YXZ';
    addEventListener('keydown', (event) => {
      const isOurs = event.target === canvas || event.target === document.body;
      if (isOurs && !event.ctrlKey && !event.metaKey) this.#keys.add(event.code);
    });
    addEventListener('keyup', (event) => this.#keys.delete(event.code));
    addEventListener('blur', () => {
      this.#keys.clear();
    });
    addEventListener('pagehide', () => {
      this.#remember();
    });
    canvas.addEventListener('wheel', ({ deltaY }) => camera.translateZ(Math.sign(deltaY) * 0.2 * this.#flyingSpeed()), {
      passive: true,
    });
    this.#watchStick(byId('stick', 'div'));
  }

  #watchStick(pad: HTMLElement): void {
    pad.onpointerdown =
      pad.onpointermove =
      pad.onlostpointercapture =
        (event) => {
          if (event.type === 'pointerdown') pad.setPointerCapture(event.pointerId);
          const { x, y, width } = pad.getBoundingClientRect();
          this.#stick
            .set(event.clientX - x, event.clientY - y)
            .divideScalar(width / 2)
            .subScalar(1)
            .clampLength(0, 1);
          if (!pad.hasPointerCapture(event.pointerId)) this.#stick.set(0, 0);
          byId('knob', 'i').style.translate = this.#stick
            .toArray()
            .map((part) => `${String(30 * part)}px`)
            .join(' ');
        };
  }

  #remember(): void {
    const { position, quaternion } = this.camera;
    const place: Place = { id: this.#id, position: position.toArray(), turn: quaternion.toArray() };
    if (this.#id) storage?.setItem(PLACE_KEY, JSON.stringify(place));
  }

  /** Goes to where the world's `[view]` says, or to where the camera was before the page was reloaded. */
  enter(world: World, id: string): void {
    const [x0, z0, x1, z1] = world.ground.extent ?? [0, 0, 0, 0];
    const [x, z] = [(x0 + x1) / 2, (z0 + z1) / 2];
    const y = world.heightAt(x, z) ?? 0;
    const { camera = [x, y + 45, z], look_at = [x + 100, y + 15, z - 100] } = world.view;
    this.camera.position.fromArray(camera);
    this.camera.lookAt(...look_at);
    const last = JSON.parse(storage?.getItem(PLACE_KEY) ?? 'null') as Place | null;
    if (!this.#world && last?.id === id) {
      this.camera.position.fromArray(last.position);
      this.camera.quaternion.fromArray(last.turn);
    }
    [this.#world, this.#id, this.#feet] = [world, id, undefined];
  }

  /** Turns by the pixels that a pointer has moved. */
  look(across: number, down: number): void {
    const { rotation } = this.camera;
    rotation.set(MathUtils.clamp(rotation.x - 0.004 * down, -1.55, 1.55), rotation.y - 0.004 * across, 0);
  }

  /** It is faster high above the ground. */
  #flyingSpeed(): number {
    const { x, y, z } = this.camera.position;
    return 14 + 0.6 * Math.max(y - (this.#world?.heightAt(x, z) ?? y - 20), 0);
  }

  move(seconds: number): void {
    const [world, { position, quaternion, rotation }] = [this.#world, this.camera];
    if (!world) return;
    const has = (keys: string[] = []) => Number(keys.some((key) => this.#keys.has(key)));
    const [x = 0, y = 0, z = 0] = AXES.map(([against, along]) => has(along) - has(against));
    const way = new Vector3(x + this.#stick.x, 0, z + this.#stick.y).clampLength(0, 1);
    const time = Math.min(seconds, 0.5) * (has(['ShiftLeft', 'ShiftRight']) ? 3 : 1);
    const isWalking = this.#mode.value === 'walk' && world.heightAt(position.x, position.z) !== undefined;
    if (isWalking) {
      position.addScaledVector(way.applyAxisAngle(this.camera.up, rotation.y), WALKING_SPEED * time);
      this.#avoidTrunks(world);
    } else {
      position.addScaledVector(
        way.applyQuaternion(quaternion).addScaledVector(this.camera.up, y),
        this.#flyingSpeed() * time,
      );
    }
    const ground = world.heightAt(position.x, position.z) ?? -Infinity;
    position.y = isWalking && ground > -Infinity ? ground + EYE_HEIGHT : Math.max(position.y, ground + 0.8);
    if (!world.wind.exists) return;
    // Feet in the air press nothing.
    this.#feet ??= world.wind.addBender(position.toArray(), 0.9);
    this.#feet.move(position.x, position.y - EYE_HEIGHT, position.z);
  }

  #avoidTrunks(world: World): void {
    const { position } = this.camera;
    for (const { solid } of world.colliders) {
      if (solid.kind !== 'capsule') continue;
      const away = new Vector3(...solid.ends[0]).sub(position).setY(0).negate();
      const overlap = solid.radius + BODY_RADIUS - away.length();
      if (overlap > 0) position.add(away.setLength(overlap));
    }
  }
}
