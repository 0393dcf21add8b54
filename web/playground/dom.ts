// The page's elements and its messages. Names from files and links only ever become text nodes.

import { isSwardError } from 'sward';

type Tags = HTMLElementTagNameMap;

export function byId<Tag extends keyof Tags>(id: string, tag: Tag): Tags[Tag] {
  const element = document.querySelector<Tags[Tag]>(`${tag}#${id}`);
  if (!element) throw new Error(`the page has no ${tag} named ${id}`);
  return element;
}

export function make<Tag extends keyof Tags>(
  tag: Tag,
  properties: Partial<Tags[Tag]> = {},
  ...children: (Node | string)[]
): Tags[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Replaces the options of a list, each given as its value and its label, and keeps its choice if it can. */
export function setOptions(select: HTMLSelectElement, options: [string, string][]): void {
  const chosen = select.value;
  select.replaceChildren(...options.map(([value, label]) => new Option(label, value, false, value === chosen)));
}

const message = byId('message', 'div');
byId('dismiss', 'button').onclick = () => (message.hidden = true);

/** With an empty text, it takes the last message away. */
export function say(text: string, isError = false): void {
  [message.hidden, message.className] = [!text, isError ? 'error' : ''];
  byId('said', 'p').textContent = text;
}

export function complain(error: unknown, what = ''): void {
  const problems = isSwardError(error) ? error.problems.filter((own) => !own.isWarning).slice(0, 5) : [];
  const lines = problems.map(({ line, file, message }) => {
    const place = [file, line].filter(Boolean).join(', line ');
    return place ? `${place}: ${message}` : message;
  });
  say([what, lines.join('\n') || (error instanceof Error ? error.message : String(error))].join('\n').trim(), true);
}

/** Makes a listener that shows its errors. */
export function guarded<Event>(action: (event: Event) => unknown): (event: Event) => void {
  return (event) => {
    new Promise((resolve) => resolve(action(event))).catch(complain);
  };
}

/** Shows a step of the loading, and lets the page draw it. */
export async function showProgress(step: string, share: number): Promise<void> {
  byId('loading', 'div').hidden = false;
  byId('step', 'label').textContent = step;
  byId('progress', 'progress').value = share;
  await new Promise((resolve) => setTimeout(resolve, 20));
}
