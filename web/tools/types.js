// @ts-check
// Writes the TypeScript types of the rules, from the world file's schema.

import { readFileSync, writeFileSync } from 'node:fs';

/**
 * @typedef {{ type?: string | string[], enum?: unknown[], anyOf?: Schema[], description?: string, items?: Schema,
 *   minItems?: number, maxItems?: number, properties?: Record<string, Schema>, default?: unknown,
 *   additionalProperties?: Schema | false, 'x-required'?: boolean }} Schema
 */

const folder = new URL('../src/generated/', import.meta.url);
/** @type {{ initSync(options: { module: Uint8Array }): void, world_schema(): string }} */
const calls = await import(new URL('full.js', folder).href);
calls.initSync({ module: readFileSync(new URL('full_bg.wasm', folder)) });

/** The tables that get a name, by their path. A `*` is any entry. */
const NAMES = new Map([
  ['', 'Rules'],
  ['ground', 'GroundRules'],
  ['layers.*', 'Layer'],
  ['meshes.*', 'MeshRules'],
  ['wind', 'WindRules'],
  ['wind.profiles.*', 'WindProfile'],
  ['view', 'View'],
]);
const NAMES_A_FILE = /(^|\.)(file|heightmap|texture|normal_map|color_map|splat_map)$|^ground\.mesh$|^masks\.\*$/;
/** @type {string[]} */
const declarations = [];

/** @type {(schema: Schema, path: string) => string} */
function tableOf({ properties = {} }, path) {
  const fields = Object.entries(properties).map(([key, own]) => {
    const usual = own.default === undefined ? '' : ` @defaultValue \`${JSON.stringify(own.default)}\``;
    const help = `${own.description ?? ''}${usual}`.replaceAll('*/', '* /');
    const mark = own['x-required'] ? '' : '?';
    return `/** ${help} */\n${JSON.stringify(key)}${mark}: ${typeOf(own, path ? `${path}.${key}` : key)};\n`;
  });
  const name = NAMES.get(path);
  if (name) declarations.push(`export interface ${name} {\n${fields.join('')}}`);
  return name ?? `{\n${fields.join('')}}`;
}

/** @type {(schema: Schema, path: string) => string} */
function typeOf(schema, path) {
  const { type, items, minItems, additionalProperties } = schema;
  if (schema.enum) return schema.enum.map((word) => JSON.stringify(word)).join(' | ');
  if (schema.anyOf) return schema.anyOf.map((one) => typeOf(one, path)).join(' | ');
  if (Array.isArray(type)) return type.map((one) => typeOf({ type: one }, path)).join(' | ');
  if (items) {
    const one = typeOf(items, `${path}.*`);
    const isTuple = minItems && minItems === schema.maxItems;
    return isTuple ? `readonly [${Array(minItems).fill(one).join(', ')}]` : `readonly (${one})[]`;
  }
  if (additionalProperties) return `Record<string, ${typeOf(additionalProperties, `${path}.*`)}>`;
  if (type === 'object') return tableOf(schema, path) + (path === 'ground' ? ' | Heights' : '');
  if (type === 'string') return NAMES_A_FILE.test(path) ? 'string | FileData' : 'string';
  if (type === 'integer') return path === 'seed' ? 'number | bigint' : 'number';
  if (type === 'number' || type === 'boolean') return type;
  throw new Error(`the key ${path} has a type that this script does not know`);
}

typeOf(JSON.parse(calls.world_schema()), '');
const opening = "import type { FileData, Heights } from '../types.js';";
writeFileSync(new URL('rules.ts', folder), [opening, ...declarations].join('\n\n'));
