// An open world, which stores each edit as it is made.

import type { World } from 'sward';
import { Level } from 'sward/edit';

import { complain } from './dom.js';
import type { FileMap } from './presets.js';
import { type Edit, storeWork, type Work } from './storage.js';

/** The most cells that all layers together may have around the camera. The valley has a tenth of it. */
const MOST_CELLS = 40e6;
/** If its edits take more milliseconds than this to make again, they are written into its files. */
const LONGEST_REPLAY = 3000;

function apply(level: Level, [name, ...args]: Edit): unknown {
  return (level[name] as (...all: unknown[]) => unknown).apply(level, args);
}

function checkSize(world: World): void {
  let cells = 0;
  for (const { enabled, view_distance, spacing = 1, radius = 0, on } of world.layerNames.map((own) =>
    world.layer(own),
  )) {
    // What grows on a surface is limited by that.
    if (enabled && !on?.length)
      cells += Math.PI * (view_distance === undefined ? radius : view_distance / spacing) ** 2;
  }
  if (cells > MOST_CELLS) {
    const [own, most] = [cells, MOST_CELLS].map((count) => Math.round(count / 1e6));
    throw new Error(
      `These layers have ${String(own)} million cells around the camera, and the playground allows ${String(most)}. ` +
        'Raise a `spacing`, or lower a `view_distance` or a `radius`.',
    );
  }
}

export class Project {
  /** It is called after each edit that is not within a stroke. */
  onChange = (): void => undefined;
  #isInStroke = false;

  private constructor(
    readonly work: Work,
    readonly level: Level,
  ) {}

  static async open(work: Work): Promise<Project> {
    const level = await Level.open(work.files);
    try {
      const start = performance.now();
      for (const edit of work.edits) apply(level, edit);
      level.endStroke();
      checkSize(level.world);
      if (performance.now() - start < LONGEST_REPLAY) return new Project(work, level);
      const files = level.save();
      level.dispose();
      return await Project.open({ ...work, files, edits: [] });
    } catch (error) {
      level.dispose();
      throw error;
    }
  }

  get world(): World {
    return this.level.world;
  }

  /** Makes an edit. One that throws is not kept. */
  edit(...edit: Edit): unknown {
    const [name] = edit;
    const before = name === 'setText' || name === 'setLayerKey' ? this.level.text : undefined;
    const result = apply(this.level, edit);
    this.work.edits.push(edit);
    try {
      if (before !== undefined) checkSize(this.world);
    } catch (error) {
      if (this.level.canUndo) this.edit('undo');
      else this.edit('setText', before ?? '');
      throw error;
    }
    this.#isInStroke = name === 'beginStroke' || (this.#isInStroke && !['endStroke', 'undo', 'redo'].includes(name));
    if (!this.#isInStroke) {
      this.store();
      this.onChange();
    }
    return result;
  }

  /** All its files, with the edits in them. */
  files(): FileMap {
    return this.edit('save') as FileMap;
  }

  store(): void {
    storeWork(this.work).catch((error: unknown) => {
      complain(error, 'Your work will not outlast this page, so download it.');
    });
  }
}
