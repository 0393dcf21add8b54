// Lowers the quality on a slow device.

import { byId, setOptions } from './dom.js';

export interface Quality {
  name: string;
  pixelRatio: number;
  range: number;
  lodBias: number;
  hasShadows: boolean;
}

const QUALITIES: Quality[] = [
  { name: 'high', pixelRatio: 2, range: 1, lodBias: 0.8, hasShadows: true },
  { name: 'medium', pixelRatio: 1.25, range: 0.7, lodBias: 0.6, hasShadows: true },
  { name: 'low', pixelRatio: 1, range: 0.45, lodBias: 0.45, hasShadows: false },
  { name: 'lowest', pixelRatio: 0.6, range: 0.3, lodBias: 0.4, hasShadows: false },
];
/** It judges by the median of at least this many frames, over at least this many seconds. */
const [LEAST_FRAMES, LEAST_SECONDS] = [3, 1.5];
/** With frames of this many seconds it goes down one step, and with the second length two. */
const [SLOW, VERY_SLOW] = [1 / 25, 1 / 4];

export class Governor {
  readonly #choice = byId('quality', 'select');
  #index = matchMedia('(pointer: coarse)').matches ? 1 : 0;
  #frames: number[] = [];

  constructor() {
    setOptions(
      this.#choice,
      ['auto', ...QUALITIES.map((own) => own.name)].map((name) => [name, name]),
    );
    const asked = new URLSearchParams(location.search).get('quality');
    this.#choice.value = QUALITIES.find((own) => own.name === asked)?.name ?? 'auto';
  }

  get quality(): Quality {
    return QUALITIES.find((own) => own.name === this.#choice.value) ?? (QUALITIES[this.#index] as Quality);
  }

  /** While plants are growing in, only a very slow frame counts. */
  countFrame(seconds: number, isGrowing: boolean): void {
    if (this.#choice.value !== 'auto' || (isGrowing && seconds < VERY_SLOW)) return;
    const count = this.#frames.push(seconds);
    if (count < LEAST_FRAMES || this.#frames.reduce((sum, own) => sum + own) < LEAST_SECONDS) return;
    const median = this.#frames.sort((a, b) => a - b)[count >> 1] ?? 0;
    this.#index = Math.min(this.#index + Number(median > SLOW) + Number(median > VERY_SLOW), QUALITIES.length - 1);
    this.#frames = [];
  }
}
