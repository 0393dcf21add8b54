// Opens worlds, and runs the one that is open.

import { byId, complain, setOptions, showProgress } from './dom.js';
import type { Panels } from './panels.js';
import { Pilot } from './pilot.js';
import { Pointing } from './pointing.js';
import { filesOf, PRESETS } from './presets.js';
import { Project } from './project.js';
import { Governor } from './quality.js';
import { Stage } from './stage.js';
import { claim, loadWork, storedTitles, type Work } from './storage.js';
import { TextPanel } from './text_panel.js';

/** The counts are written anew after this many milliseconds. */
const COUNTS_LIFE = 300;

export async function presetWork(id: string): Promise<Work> {
  return { version: 1, id, title: PRESETS.get(id) ?? id, preset: id, files: await filesOf(id), edits: [] };
}

/** The work that is stored for a world, or else a preset as it comes. */
export async function workOf(id: string): Promise<Work> {
  return (await loadWork(id)) ?? presetWork(id);
}

export class Playground {
  project: Project | undefined;
  readonly stage = new Stage(byId('view', 'canvas'));
  readonly #pilot = new Pilot(this.stage.camera, this.stage.canvas);
  readonly #pointing = new Pointing(this.stage, this.#pilot);
  readonly #governor = new Governor();
  readonly #text = new TextPanel();
  /** Worlds are opened one after another. */
  #opening = Promise.resolve(false);
  #lastFrame = 0;
  #lastCounts = 0;

  constructor(readonly panels: Panels) {}

  /** Returns whether there was a world, and it has opened. If not, the one that was open stays. */
  open(find: () => Promise<Work | undefined>): Promise<boolean> {
    return (this.#opening = this.#opening.then(async () => {
      const loading = byId('loading', 'div');
      this.stage.renderer.setAnimationLoop(null);
      try {
        await showProgress('Shaping the ground…', 0.2);
        const work = await find();
        if (work) await this.#enter(await Project.open(work));
        return Boolean(work);
      } catch (error) {
        complain(error, 'That could not be opened.');
        return false;
      } finally {
        await this.#listWorlds();
        [loading.hidden, this.#lastFrame] = [true, performance.now()];
        if (this.project) this.stage.renderer.setAnimationLoop(this.#frame.bind(this));
      }
    }));
  }

  async #enter(project: Project): Promise<void> {
    const { stage } = this;
    await stage
      .show(project.world, (share) => void showProgress('Making the plants…', 0.35 + 0.5 * share))
      .catch((error: unknown) => {
        project.level.dispose();
        throw error;
      });
    this.project?.level.dispose();
    await claim(project.work);
    this.project = this.#pointing.project = project;
    this.#pilot.enter(project.world, project.work.id);
    await showProgress('Growing…', 0.9);
    stage.apply(this.#governor.quality);
    stage.forest?.settle(stage.camera);
    project.onChange = () => {
      [byId('undo', 'button').disabled, byId('redo', 'button').disabled] = [
        !project.level.canUndo,
        !project.level.canRedo,
      ];
      this.#pointing.fitTo(project.world);
      this.panels.show(project);
      this.#text.show(project);
      stage.light(project.world);
    };
    project.onChange();
    project.store();
  }

  async #listWorlds(): Promise<void> {
    const [list, stored] = [byId('worlds', 'select'), await storedTitles()];
    const own = [...stored, ...(this.project ? [this.project.work] : [])].map(({ id, title }) => [id, title] as const);
    setOptions(list, [...new Map([...PRESETS, ...own])]);
    list.value = this.project?.work.id ?? '';
  }

  #frame(): void {
    const [{ stage }, now] = [this, performance.now()];
    const { forest } = stage;
    const seconds = (now - this.#lastFrame) / 1000;
    this.#lastFrame = now;
    if (!forest) return;
    try {
      this.#governor.countFrame(seconds, !forest.isSettled);
      stage.apply(this.#governor.quality);
      this.#pilot.move(seconds);
      this.#pointing.advance(seconds);
      forest.update(stage.camera);
    } catch (error) {
      complain(error);
    }
    const own = performance.now() - now;
    stage.render();
    if (now - this.#lastCounts < COUNTS_LIFE) return;
    this.#lastCounts = now;
    const { instances, tickMilliseconds } = forest.world.stats;
    byId('counts', 'p').textContent = [
      `${instances.toLocaleString('en')} plants${forest.isSettled ? '' : ', growing'}`,
      `${String(stage.renderer.info.render.calls)} draw calls`,
      `tick ${tickMilliseconds.toFixed(1)} ms`,
      `update ${own.toFixed(1)} ms`,
      `${(1 / seconds).toFixed(seconds > 0.2 ? 1 : 0)} fps`,
      `${this.#governor.quality.name} quality`,
    ].join(' · ');
  }
}
