// Makes the controls for a table of keys from the world file's schema.

import { make } from './dom.js';

export interface Schema {
  type?: string;
  description?: string;
  enum?: unknown[];
  anyOf?: Schema[];
  items?: Schema;
  maxItems?: number;
  maxProperties?: number;
  properties?: Record<string, Schema>;
  'x-slider'?: [number, number];
  'x-unit'?: string;
  'x-required'?: boolean;
}

export interface Field {
  element: HTMLElement;
  show: (value: unknown) => void;
}

/** A `null` takes the key away. */
type Change = (value: unknown) => void;
type Controls = [HTMLElement[], Field['show']];

function spelled(value: unknown): string {
  return typeof value === 'number' ? String(Number(value.toPrecision(7))).replace('Infinity', 'inf') : '';
}

/** A text that is no number stays a text, which Sward then refuses by the key's name. */
function numberIn(text: string): number | string | null {
  const number = Number(text.replace('inf', 'Infinity').replace(',', '.'));
  return text.trim() === '' ? null : Number.isNaN(number) ? text : number;
}

function numberControls(schema: Schema, change: Change): Controls {
  const box = make('input', { placeholder: 'none' });
  box.onchange = () => {
    change(numberIn(box.value));
  };
  const [min, max] = schema['x-slider'] ?? [];
  if (min === undefined || max === undefined) return [[box], (value) => (box.value = spelled(value))];
  const step = schema.type === 'integer' ? 1 : 10 ** Math.floor(Math.log10((max - min) / 50));
  const slider = make('input', { type: 'range', min: String(min), max: String(max), step: String(step) });
  slider.oninput = () => (box.value = slider.value);
  slider.onchange = () => {
    change(slider.valueAsNumber);
  };
  return [[slider, box], (value) => (slider.value = (box.value = spelled(value)) || slider.min)];
}

function pairControls(change: Change): Controls {
  const boxes = ['first', 'second'].map((title) => make('input', { placeholder: 'none', title }));
  for (const box of boxes) {
    box.onchange = () => {
      const both = boxes.map((own) => numberIn(own.value));
      // With only one of them, it waits for the other.
      if (!both.includes(null)) change(both);
      else if (both.every((own) => own === null)) change(null);
    };
  }
  const show = (value: unknown) => {
    for (const [index, box] of boxes.entries()) box.value = spelled((value as number[] | undefined)?.[index]);
  };
  return [boxes, show];
}

/** A list or a choice of tables is typed as JSON. */
function textControls(isJson: boolean, change: Change): Controls {
  const box = make('input', { placeholder: 'none', spellcheck: false });
  box.onchange = () => {
    let value: unknown = box.value;
    try {
      if (isJson) value = JSON.parse(box.value);
    } catch {
      // It goes on as a text, and Sward says what the key takes.
    }
    change(isJson && box.value === '' ? null : value);
  };
  return [
    [box],
    (value) => (box.value = value === undefined ? '' : isJson ? JSON.stringify(value) : (value as string)),
  ];
}

function controlsOf(schema: Schema, change: Change): Controls {
  if (schema.type === 'boolean') {
    const box = make('input', { type: 'checkbox' });
    box.onchange = () => {
      change(box.checked);
    };
    return [[box], (value) => (box.checked = value === true)];
  }
  if (schema.enum) {
    const words = [null, ...schema.enum];
    const list = make(
      'select',
      {},
      ...words.map((word) => new Option(typeof word === 'object' ? '' : `${word as string | number}`)),
    );
    list.onchange = () => {
      change(words[list.selectedIndex]);
    };
    return [[list], (value) => (list.selectedIndex = words.indexOf(value ?? null))];
  }
  if (schema.type === 'number' || schema.type === 'integer') return numberControls(schema, change);
  if (schema.maxItems === 2 && schema.items?.type === 'number') return pairControls(change);
  return textControls(schema.type !== 'string', change);
}

let count = 0;

/** `change` gets each key by its dotted path. */
export function fieldOf(schema: Schema, path: string[], change: (path: string, value: unknown) => void): Field {
  const [name = '', title = schema.description ?? ''] = [path.at(-1)];
  const keys = [schema, ...(schema.anyOf ?? [])].find((own) => own.properties && !own.maxProperties)?.properties;
  if (keys && !schema.anyOf?.some((own) => own.items?.anyOf)) {
    const fields = Object.entries(keys).map(([key, own]) => ({ key, ...fieldOf(own, [...path, key], change) }));
    const element = name ? make('fieldset', { title }, make('legend', {}, name)) : make('div', { className: 'keys' });
    element.append(...fields.map((field) => field.element));
    const show = (table: unknown) => {
      for (const field of fields) field.show((table as Record<string, unknown> | undefined)?.[field.key]);
    };
    return { element, show };
  }
  const [controls, show] = controlsOf(schema, (value) => {
    // A table cannot be without a key that it requires, so the table goes.
    const takesTable = value === null && schema['x-required'] && path.length > 1;
    change((takesTable ? path.slice(0, -1) : path).join('.'), value);
  });
  const id = `key-${String(count++)}`;
  for (const control of controls) control.ariaLabel = [...path, control.title].join(' ').trim();
  Object.assign(controls[0] ?? {}, { id });
  const label = make('label', { htmlFor: id }, schema['x-unit'] ? `${name} (${schema['x-unit']})` : name);
  return { element: make('div', { className: 'key', title }, label, ...controls), show };
}
