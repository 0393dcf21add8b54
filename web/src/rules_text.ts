// Writes rules as a world file's text, so that one reader checks both.

import { refusal } from './errors.js';
import type { Rules } from './generated/rules.js';
import type { Bytes, FileData, Heights, Problem } from './types.js';

/** The name that the text has in the reader's messages. */
export const RULES_FILE = '(rules)';
/** No rules are nested this deep, so an object that is must contain itself. */
const DEEPEST = 12;

function isFile(value: object): value is FileData {
  return 'bytes' in value && 'name' in value;
}

function quoted(text: string): string {
  return JSON.stringify(text).replaceAll('\x7f', '\\u007f');
}

function fieldsOf(table: object): [string, unknown][] {
  return Object.entries(table).filter(([, value]) => value !== undefined && value !== null);
}

/** Each layer, mesh or other entry has a line of its own, so a problem's line tells whose it is. */
export class RulesText {
  readonly files = new Map<string, Bytes>();
  readonly ground: Heights | undefined;
  readonly #lines: { key: string; text: string }[] = [];

  constructor(rules: Rules) {
    const { ground } = rules;
    this.ground = typeof ground === 'object' && 'heights' in ground ? ground : undefined;
    const all = { format: 1, ...rules, ground: this.ground ? { flat: 0 } : ground };
    for (const [section, value] of fieldsOf(all)) this.#addSection(section, value);
  }

  get text(): string {
    return this.#lines.map((line) => line.text).join('\n');
  }

  /** Replaces a place in the text by the key that is there. */
  located = (problem: Problem): Problem => {
    if (problem.file !== RULES_FILE) return problem;
    const key = this.#lines[(problem.line ?? 0) - 1]?.key;
    return { message: problem.message, isWarning: problem.isWarning, key: key === 'format' ? undefined : key };
  };

  #addSection(section: string, value: unknown): void {
    const add = (key: string, text: (key: string) => string) => this.#lines.push({ key, text: text(key) });
    const name = quoted(section);
    if (Array.isArray(value)) {
      add(section, () => `${name} = [`);
      value.forEach((entry, index) => add(`${section}[${String(index)}]`, (key) => `${this.#spell(key, entry)},`));
      add(section, () => ']');
    } else if (['meshes', 'masks', 'paths'].includes(section) && value instanceof Object) {
      for (const [own, entry] of fieldsOf(value)) {
        add(`${section}.${own}`, (key) => `${name}.${quoted(own)} = ${this.#spell(key, entry)}`);
      }
    } else {
      add(section, (key) => `${name} = ${this.#spell(key, value)}`);
    }
  }

  #spell(key: string, value: unknown, depth = 0): string {
    if (typeof value === 'string') return quoted(value);
    if (typeof value === 'boolean' || typeof value === 'bigint') return String(value);
    if (typeof value === 'number') return String(value).replace('Infinity', 'inf').replace('NaN', 'nan');
    if (typeof value !== 'object' || value === null || value instanceof Promise || depth > DEEPEST) {
      const hint = value instanceof Promise ? '; await it first' : '';
      throw refusal(`${key} has a value that a world file cannot hold${hint}`);
    }
    if (isFile(value)) return quoted(this.#addFile(value));
    const spell = (inner: unknown) => this.#spell(key, inner, depth + 1);
    if (Symbol.iterator in value) return `[${Array.from(value as Iterable<unknown>, spell).join(', ')}]`;
    const fields = fieldsOf(value).map(([name, inner]) => `${quoted(name)} = ${spell(inner)}`);
    return `{ ${fields.join(', ')} }`;
  }

  /** Two files of one name each get a folder. */
  #addFile({ name, bytes }: FileData): string {
    const isTaken = (this.files.get(name) ?? bytes) !== bytes;
    const path = isTaken ? `${String(this.files.size)}/${name}` : name;
    this.files.set(path, bytes);
    return path;
  }
}
