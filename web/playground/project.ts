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
  /** It applies the text that has been typed, if that loads. */
  tryDraft = (): void => undefined;
  #isInStroke = false;

  private constructor(
    readonly work: Work,
    readonly level: Level,
  ) {}

  static async open(work: Work): Promise<Project> {
    const level = await Level.open(work.files);
    try {
      // Each edit has been checked when it was made.
      if (work.edits.length === 0) checkSize(level.world);
      const start = performance.now();
      for (const edit of work.edits) apply(level, edit);
      level.endStroke();
      const isSlow = performance.now() - start > LONGEST_REPLAY;
      const saved = isSlow ? await new Promise<FileMap>((resolve) => resolve(level.save())).catch(() => null) : null;
      if (!saved) return new Project(work, level);
      const shorter = { ...work, files: saved, edits: [] };
      const project = new Project(shorter, await Level.open(saved));
      level.dispose();
      return project;
    } catch (error) {
      level.dispose();
      throw error;
    }
  }

  get world(): World {
    return this.level.world;
  }

  #record(edit: Edit): unknown {
    const result = apply(this.level, edit);
    this.work.edits.push(edit);
    return result;
  }

  /** Makes an edit. One that throws changes nothing. */
  edit(...edit: Edit): unknown {
    const [name] = edit;
    const isOther = name !== 'setText' && name !== 'endStroke';
    if (isOther) this.tryDraft();
    // Mending the draft later would take this edit out of the text again.
    if (isOther && this.work.draft !== undefined)
      throw new Error('First mend the error in the text, or discard what you have typed.');
    const before = ['setText', 'setLayerKey', 'redo'].includes(name) ? this.level.text : undefined;
    const result = this.#record(edit);
    this.#isInStroke = name === 'beginStroke' || (this.#isInStroke && !['endStroke', 'undo', 'redo'].includes(name));
    try {
      if (before !== undefined) checkSize(this.world);
    } catch (error) {
      this.#record(this.level.canUndo ? ['undo'] : ['setText', before ?? '']);
      throw error;
    } finally {
      if (!this.#isInStroke) this.store();
    }
    if (!this.#isInStroke) this.onChange();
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
