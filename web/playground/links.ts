// A world's rules in a link. They come after its `#`, so no server sees them.

import { deflateSync, inflateSync, strFromU8, strToU8 } from 'fflate';
import { textWithOnly } from 'sward/edit';

import { filesOf, WORLD_FILE } from './presets.js';
import type { Project } from './project.js';
import type { Work } from './storage.js';

const START = '#rules=1.';
/** The most bytes of text that a link may unpack to. */
const MOST_BYTES = 1 << 20;

export function isLink(hash: string): boolean {
  return hash.length > 1;
}

/** Also returns whether it had to leave out some file. */
export async function linkTo({ work: { preset }, level }: Project): Promise<[string, boolean]> {
  const files = await filesOf(preset);
  const text = await textWithOnly(level.text, [...files.keys()], strFromU8(files.get(WORLD_FILE) ?? new Uint8Array()));
  const json = strToU8(JSON.stringify({ preset, text }));
  if (json.length > MOST_BYTES) throw new Error('These rules are too long for a link. Download the world to share it.');
  const packed = btoa(strFromU8(deflateSync(json, { level: 9 }), true));
  const hash = START + packed.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
  return [location.origin + location.pathname + hash, text.trim() !== level.text.trim()];
}

function unpack(hash: string): { preset: string; text: string } | undefined {
  try {
    const packed = strToU8(atob(hash.slice(START.length).replaceAll('-', '+').replaceAll('_', '/')), true);
    const json = strFromU8(inflateSync(packed, { out: new Uint8Array(MOST_BYTES) }));
    const { preset, text } = JSON.parse(json) as Record<string, unknown>;
    return hash.startsWith(START) && typeof preset === 'string' && typeof text === 'string'
      ? { preset, text }
      : undefined;
  } catch {
    return undefined;
  }
}

export async function workOfLink(hash: string): Promise<Work> {
  const rules = unpack(hash);
  if (!rules) throw new Error('The link is damaged, or has been cut short.');
  const files = (await filesOf(rules.preset)).set(WORLD_FILE, strToU8(rules.text));
  const title = `A link, ${new Date().toLocaleString()}`;
  return { version: 1, id: hash, title, preset: rules.preset, files, edits: [] };
}
