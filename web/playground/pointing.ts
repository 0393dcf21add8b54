// Turns the mouse and the fingers into looking around, and into the strokes of a tool.

import type { Vector, World } from 'sward';
import { BufferGeometry, Float32BufferAttribute, Line, LineBasicMaterial, Raycaster, Vector2 } from 'three';

import { byId, complain, make, say } from './dom.js';
import type { Pilot } from './pilot.js';
import type { Project } from './project.js';
import type { Stage } from './stage.js';
import { type Tool, TOOLS } from './tools.js';

const RING_POINTS = 49;
const HOW_TO_LOOK = matchMedia('(pointer: coarse)').matches
  ? ['Drag to look, and move with the stick.', 'Two fingers look around.']
  : ['Drag to look. W, A, S and D move, and Q and E go down and up.', 'The right button looks around.'];

export class Pointing {
  project: Project | undefined;
  #tool = TOOLS[0] as Tool;
  /** Those that are down, each where it last was. */
  readonly #pointers = new Map<number, Vector2>();
  #pixel: Vector2 | undefined;
  #isLooking = false;
  #stroke: { first?: Vector; last?: Vector } | undefined;
  readonly #ray = new Raycaster();
  readonly #ring = new Line(new BufferGeometry(), new LineBasicMaterial({ depthTest: false, transparent: true }));

  constructor(
    readonly stage: Stage,
    pilot: Pilot,
  ) {
    this.#ring.geometry.setAttribute('position', new Float32BufferAttribute(3 * RING_POINTS, 3));
    stage.scene.add(Object.assign(this.#ring, { frustumCulled: false, visible: false }));
    for (const tool of TOOLS) {
      const radio = make('input', { type: 'radio', name: 'tool', checked: tool === this.#tool });
      radio.onchange = () => {
        this.#choose(tool);
      };
      byId('tools', 'div').append(make('label', {}, radio, tool.name));
    }
    this.#choose(this.#tool);

    const { canvas } = stage;
    canvas.oncontextmenu = () => false;
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#pointers.set(event.pointerId, (this.#pixel = new Vector2(event.offsetX, event.offsetY)));
      this.#isLooking = this.#tool.kind === 'look' || event.button !== 0 || this.#pointers.size > 1;
      this.#endStroke();
      if (this.#isLooking) return;
      say('');
      this.#stroke = {};
    };
    canvas.onpointermove = ({ pointerId, offsetX, offsetY }) => {
      const [last, share] = [this.#pointers.get(pointerId), 1 / this.#pointers.size];
      this.#pixel = new Vector2(offsetX, offsetY);
      if (last && this.#isLooking) pilot.look(share * (offsetX - last.x), share * (offsetY - last.y));
      if (last) this.#pointers.set(pointerId, this.#pixel);
    };
    canvas.onpointerup = canvas.onpointercancel = ({ pointerId, type }) => {
      this.#pointers.delete(pointerId);
      // A tap can end before any frame has seen it.
      if (type === 'pointerup') this.#use(this.#stroke?.last ? 0 : 0.1);
      this.#endStroke();
    };
    canvas.onpointerleave = () => (this.#pixel = undefined);
  }

  /** Offers only the tools that work on a world. */
  fitTo(world: World): void {
    const hasGround = !world.layerNames.every((name) => world.layer(name).on?.length);
    for (const [index, radio] of byId('tools', 'div').querySelectorAll('input').entries()) {
      radio.disabled = !hasGround && Boolean(TOOLS[index]?.needsGround);
      if (radio.disabled && radio.checked) byId('tools', 'div').querySelector('input')?.click();
    }
  }

  #choose(tool: Tool): void {
    this.#tool = tool;
    byId('hint', 'p').textContent = `${tool.hint} ${HOW_TO_LOOK[Number(tool.kind !== 'look')] ?? ''}`;
    [byId('size', 'label').hidden, byId('target', 'label').hidden] = [!tool.hasSize, !tool.hasLayer];
  }

  #endStroke(): void {
    if (this.#stroke?.last && !this.#tool.onlyAsks) this.project?.edit('endStroke');
    this.#stroke = undefined;
  }

  /** Aims the ray, and returns where it meets the ground or a surface. */
  #aim(): Vector | undefined {
    const { canvas, camera, forest } = this.stage;
    if (!this.#pixel || !forest) return undefined;
    const { x, y } = this.#pixel;
    this.#ray.setFromCamera(new Vector2((2 * x) / canvas.clientWidth - 1, 1 - (2 * y) / canvas.clientHeight), camera);
    const [hit] = this.#ray.intersectObjects(forest.children.filter((own) => own.name === 'surface'));
    const { origin, direction } = this.#ray.ray;
    return hit?.point.toArray() ?? forest.world.castRayAtGround(origin.toArray(), direction.toArray());
  }

  #use(seconds: number): void {
    const [stroke, { project }, { forest }] = [this.#stroke, this, this.stage];
    const at = this.#aim() ?? (this.#tool.needsNoPlace ? ([0, 0, 0] as const) : undefined);
    if (!stroke || !project || !forest || !at) return;
    const [first, last] = [(stroke.first ??= at), stroke.last ?? at];
    const isFirst = !stroke.last;
    stroke.last = at;
    const [radius, layer] = [byId('radius', 'input').valueAsNumber, byId('painted', 'select').value];
    try {
      if (isFirst && !this.#tool.onlyAsks) project.edit('beginStroke');
      this.#tool.use?.({ project, forest, ray: this.#ray, first, last, at, radius, layer, seconds });
    } catch (error) {
      complain(error);
      this.#endStroke();
    }
  }

  /** Holds the brush for a frame, and lays its ring on the ground. */
  advance(seconds: number): void {
    if (this.#tool.kind === 'brush' && this.#stroke) this.#use(Math.min(seconds, 0.25));
    const center = this.#tool.hasSize ? this.#aim() : undefined;
    this.#ring.visible = Boolean(center);
    if (!center) return;
    const [points, radius] = [this.#ring.geometry.getAttribute('position'), byId('radius', 'input').valueAsNumber];
    for (let index = 0; index < RING_POINTS; index++) {
      const angle = (2 * Math.PI * index) / (RING_POINTS - 1);
      const [x, z] = [center[0] + radius * Math.cos(angle), center[2] + radius * Math.sin(angle)];
      points.setXYZ(index, x, this.project?.world.heightAt(x, z) ?? center[1], z);
    }
    points.needsUpdate = true;
  }
}
