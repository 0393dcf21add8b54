// The world file as text, with its errors at their lines.

import { isSwardError, type Problem } from 'sward';

import { byId, make } from './dom.js';
import { WORLD_FILE } from './presets.js';
import type { Project } from './project.js';

/** The text is tried once no key has been pressed for this many milliseconds. */
const PAUSE = 500;

export class TextPanel {
  readonly #box = byId('source', 'textarea');
  readonly #gutter = byId('gutter', 'div');
  #project: Project | undefined;
  #timer = 0;
  #problems: readonly Problem[] = [];

  constructor() {
    this.#box.onscroll = () => (this.#gutter.scrollTop = this.#box.scrollTop);
    this.#box.oninput = () => {
      if (!this.#project) return;
      this.#project.work.draft = this.#box.value;
      this.#project.store();
      clearTimeout(this.#timer);
      this.#timer = setTimeout(this.#tryDraft.bind(this), PAUSE);
      this.#mark();
    };
    this.#box.onblur = this.#tryDraft.bind(this);
    byId('discard', 'button').onclick = this.#dropDraft.bind(this);
  }

  #tryDraft(): void {
    const [project, draft] = [this.#project, this.#project?.work.draft];
    clearTimeout(this.#timer);
    if (!project || draft === undefined) return;
    try {
      project.edit('setText', draft);
    } catch (error) {
      this.#problems = isSwardError(error) ? error.problems : [{ message: (error as Error).message, isWarning: false }];
      this.#mark();
      return;
    }
    this.#dropDraft();
  }

  #dropDraft(): void {
    if (!this.#project) return;
    this.#project.work.draft = undefined;
    this.#project.store();
    this.show(this.#project);
  }

  /** A draft stays until it loads, so that nothing typed is lost. */
  show(project: Project): void {
    const isNew = project !== this.#project;
    const { draft } = project.work;
    const text = (draft ?? project.level.text).replaceAll('\r\n', '\n');
    const old = this.#box.value.split('\n');
    this.#project = project;
    project.tryDraft = this.#tryDraft.bind(this);
    if (this.#box.value !== text) {
      this.#box.value = text;
      this.#scrollTo(isNew ? 1 : text.split('\n').findIndex((line, index) => line !== old[index]) + 1);
    }
    if (draft === undefined) this.#problems = project.world.warnings;
    if (isNew) this.#tryDraft();
    this.#mark();
  }

  #scrollTo(line: number): void {
    this.#box.scrollTop = (line - 4) * parseFloat(getComputedStyle(this.#box).lineHeight);
  }

  #goTo({ line = 1, column = 1 }: Problem): void {
    const before = this.#box.value.split('\n').slice(0, line - 1);
    const offset = before.reduce((sum, own) => sum + own.length + 1, column - 1);
    this.#box.focus();
    this.#box.setSelectionRange(offset, offset);
    this.#scrollTo(line);
  }

  #mark(): void {
    const errors = this.#problems.filter((own) => !own.isWarning);
    const isHere = ({ file, line }: Problem) => file === WORLD_FILE && line !== undefined;
    const numbers = this.#box.value.split('\n').map((_, index) => {
      const isWrong = errors.some((own) => isHere(own) && own.line === index + 1);
      return make('div', { className: isWrong ? 'error' : '' }, String(index + 1));
    });
    this.#gutter.replaceChildren(...numbers);
    this.#box.ariaInvalid = String(errors.length > 0);
    byId('discard', 'button').hidden = errors.length === 0;
    const items = [...errors, ...this.#problems.filter((own) => own.isWarning)].slice(0, 20).map((own) => {
      const place = isHere(own) ? `Line ${String(own.line)}` : [own.file, own.line].filter(Boolean).join(', line ');
      const text = [place, own.message].filter(Boolean).join(': ');
      const button = make('button', { className: own.isWarning ? '' : 'error' }, text);
      if (isHere(own)) button.onclick = this.#goTo.bind(this, own);
      return make('li', {}, button);
    });
    const list = byId('problems', 'ul');
    // A click on one of them first blurs the text, and must still find its button.
    if (list.textContent !== items.map((item) => item.textContent).join('')) list.replaceChildren(...items);
  }
}
