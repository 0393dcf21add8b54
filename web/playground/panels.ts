// The side's tabs, and its panels for layers and wind.

import { byId, complain, say, setOptions } from './dom.js';
import { type Field, fieldOf, type Schema } from './fields.js';
import type { Project } from './project.js';
import type { Edit } from './storage.js';

/** These come first, and the other keys follow in the schema's order. */
const FIRST_KEYS = ['enabled', 'density', 'spacing', 'scale', 'view_distance', 'fade', 'slope', 'altitude', 'clumps'];
/** These are only in the text. */
const TEXT_KEYS = ['speed', 'changes', 'profiles'];

function setUpTabs(): void {
  const [narrow, side, toggle] = [matchMedia('(width <= 760px)'), byId('side', 'aside'), byId('toggle', 'button')];
  const tabs = ['layers', 'wind', 'files', 'text'].map((id) => ({ id, tab: byId(`${id}-tab`, 'button') }));
  const choose = (chosen: string) => {
    for (const { id, tab } of tabs) {
      tab.ariaSelected = String(id === chosen);
      // A wide page always has the text beside the other panels.
      byId(id, 'section').hidden = id !== chosen && (id !== 'text' || narrow.matches);
    }
  };
  for (const { id, tab } of tabs) tab.onclick = choose.bind(null, id);
  const open = (isOpen: boolean) => ([side.hidden, toggle.ariaExpanded] = [!isOpen, String(isOpen)]);
  toggle.onclick = () => open(side.hidden === true);
  const fit = () => {
    choose('layers');
    open(!narrow.matches);
  };
  narrow.addEventListener('change', fit);
  fit();
}
setUpTabs();

export class Panels {
  #project: Project | undefined;
  readonly #layer = byId('layer', 'select');
  readonly #layerKeys: Field;
  readonly #windKeys: Field;

  constructor({ properties }: Schema) {
    const all = properties?.layers?.items?.properties ?? {};
    const sorted = { ...Object.fromEntries(FIRST_KEYS.map((key) => [key, {}])), ...all };
    this.#layerKeys = fieldOf({ properties: sorted }, [], (path, value) => {
      this.#edit('setLayerKey', this.#layer.value, path, value);
    });
    const wind = Object.entries(properties?.wind?.properties ?? {}).filter(([key]) => !TEXT_KEYS.includes(key));
    this.#windKeys = fieldOf({ properties: Object.fromEntries(wind) }, [], (path, value) => {
      this.#edit('setWindKey', path, value);
    });
    byId('layer-keys', 'div').append(this.#layerKeys.element);
    byId('wind-keys', 'div').append(this.#windKeys.element);
    this.#layer.onchange = () => {
      if (this.#project) this.show(this.#project);
    };
  }

  #edit(...edit: Edit): void {
    try {
      this.#project?.edit(...edit);
      say('');
    } catch (error) {
      complain(error);
      if (this.#project) this.show(this.#project);
    }
  }

  show(project: Project): void {
    const [{ world, level }, index] = [project, project === this.#project ? this.#layer.selectedIndex : 0];
    const names = world.layerNames.map((name): [string, string] => [name, name]);
    this.#project = project;
    setOptions(byId('painted', 'select'), names);
    setOptions(this.#layer, names);
    // By its place, since it may have been renamed.
    this.#layer.selectedIndex = Math.min(Math.max(index, 0), names.length - 1);
    this.#layerKeys.element.hidden = names.length === 0;
    if (names.length > 0) this.#layerKeys.show(world.layer(this.#layer.value));
    const { wind } = level;
    [this.#windKeys.element.hidden, byId('no-wind', 'p').hidden] = [!wind, Boolean(wind)];
    this.#windKeys.show(wind);
  }
}
