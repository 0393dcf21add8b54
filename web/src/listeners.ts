import { refusal } from './errors.js';
import type { WorldEvents } from './types.js';

type Name = keyof WorldEvents;
export type Listener<N extends Name> = (event: WorldEvents[N]) => void;

/** The functions that wait for a world's events. */
export class Listeners {
  readonly #all: Record<Name, Set<(event: never) => void>> = {
    colliderEntered: new Set(),
    colliderMoved: new Set(),
    colliderLeft: new Set(),
    hidden: new Set(),
    restored: new Set(),
    ground: new Set(),
  };

  /** A dig may hide thousands of plants, which are described only if someone asks. */
  get wantInstances(): boolean {
    return this.#all.hidden.size + this.#all.restored.size > 0;
  }

  add<N extends Name>(name: N, listener: Listener<N>): () => void {
    if (!Object.hasOwn(this.#all, name)) {
      throw refusal(`a world has no event "${name}"; it has ${Object.keys(this.#all).join(', ')}`);
    }
    this.#all[name].add(listener);
    return () => void this.#all[name].delete(listener);
  }

  /** A listener that throws keeps no other from its events. The first such error is thrown at the end. */
  tell(events: [Name, never][]): void {
    const errors: unknown[] = [];
    for (const [name, event] of events) {
      for (const listener of this.#all[name]) {
        try {
          listener(event);
        } catch (error) {
          errors.push(error);
        }
      }
    }
    if (errors.length > 0) throw errors[0];
  }
}
