// What each tool does to the world.

import type { Instance, Point, Vector } from 'sward';
import type { Forest } from 'sward/three';
import type { Raycaster } from 'three';

import { say } from './dom.js';
import type { Project } from './project.js';

/** Where a pointer is, and how the brush is set. */
export interface Touch {
  project: Project;
  forest: Forest;
  ray: Raycaster;
  /** On the ground or on a surface: where the stroke began, where it last was, and where it is. */
  first: Vector;
  last: Vector;
  at: Vector;
  radius: number;
  layer: string;
  seconds: number;
}

export interface Tool {
  name: string;
  hint: string;
  /** A brush acts in each frame while it is held, and any other tool once. */
  kind: 'look' | 'brush' | 'click';
  hasSize?: boolean;
  hasLayer?: boolean;
  /** Whether it works with the sky behind the pointer. */
  needsNoPlace?: boolean;
  needsGround?: boolean;
  /** Whether it changes nothing. */
  onlyAsks?: boolean;
  use?(touch: Touch): void;
}

/** The meters to each side that an endless plain keeps, once it is sculpted. */
const PLAIN_REACH = 400;

const onPlane = ([x, , z]: Vector): Point => [x, z];

function sculpt({ project, last, at, radius }: Touch, how: 'raise' | 'lower' | 'smooth' | number, seconds: number) {
  const { world } = project;
  if (world.heightAt(at[0], at[2]) === undefined) throw new Error('This has no ground to sculpt. It is a mesh.');
  if (!world.ground.extent) {
    const [x = 0, z = 0] = onPlane(at).map(Math.round);
    project.edit('boundGround', [x - PLAIN_REACH, z - PLAIN_REACH, x + PLAIN_REACH, z + PLAIN_REACH]);
  }
  project.edit('sculpt', how, { from: onPlane(last), to: onPlane(at), radius, falloff: 1 }, seconds);
}

function sculptor(name: string, how: (touch: Touch) => Parameters<typeof sculpt>[1], hint: string): Tool {
  const use = (touch: Touch) => {
    sculpt(touch, how(touch), touch.seconds);
  };
  return { name, hint, kind: 'brush', hasSize: true, needsGround: true, use };
}

function painter(name: string, how: 'in' | 'out' | 'erase', hint: string): Tool {
  const use = ({ project, last, at, radius, layer }: Touch) =>
    project.edit('paint', layer, how, { from: onPlane(last), to: onPlane(at), radius });
  return { name, hint, kind: 'brush', hasSize: true, hasLayer: true, use };
}

/** A tree counts before the grass in front of it. */
function plantUnder({ forest, ray, project: { world } }: Touch): Instance | undefined {
  const hits = ray.intersectObject(forest).map((hit) => forest.instanceOf(hit));
  const plants = hits.slice(0, hits.concat(undefined).indexOf(undefined)) as Instance[];
  const isSmall = ({ layer }: Instance) => world.layerNames.includes(layer) && !world.layer(layer).collision;
  return plants.find((plant) => !isSmall(plant)) ?? plants[0];
}

export const TOOLS: Tool[] = [
  { name: 'Look', kind: 'look', hint: '' },
  sculptor('Raise', () => 'raise', 'Hold to raise the ground.'),
  sculptor('Lower', () => 'lower', 'Hold to lower the ground.'),
  sculptor('Smooth', () => 'smooth', 'Hold to smooth the ground.'),
  sculptor('Flatten', ({ first }) => first[1], 'Drag to level the ground with where you began.'),
  painter('Paint in', 'in', 'Drag to make a layer grow, whatever its rules say.'),
  painter('Paint out', 'out', 'Drag to clear a layer.'),
  painter('Erase', 'erase', "Drag to let a layer's rules decide again."),
  {
    name: 'Fell',
    kind: 'click',
    hint: 'Click a plant to take it out.',
    needsNoPlace: true,
    needsGround: true,
    use(touch) {
      const plant = plantUnder(touch);
      if (plant) touch.project.edit('deleteInstance', plant);
      say(plant ? `Felled: ${plant.mesh}, of ${plant.layer}.` : 'There is no plant there.');
    },
  },
  {
    name: 'Blast',
    kind: 'click',
    hint: 'Click for a crater and a shock wave.',
    hasSize: true,
    use(touch) {
      const { project, at, radius } = touch;
      if (project.world.heightAt(at[0], at[2]) !== undefined) sculpt(touch, 'lower', 0.7);
      if (project.world.wind.exists) project.world.wind.blast(at, 6 * radius, 35);
    },
  },
  {
    name: 'Why?',
    onlyAsks: true,
    kind: 'click',
    hint: 'Click to ask why each layer does or does not grow there.',
    use({ project, at }) {
      say(
        project.world
          .explain(at)
          .map((own) => own.text)
          .join('\n') || 'This world has no layers.',
      );
    },
  },
];
