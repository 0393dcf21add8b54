// Starts the playground, and connects its buttons.

import { worldSchema } from 'sward/edit';

import { byId, complain, guarded, say, showProgress } from './dom.js';
import { downloadScene, downloadWorld, readFiles, takeFiles } from './files.js';
import { isLink, linkTo, workOfLink } from './links.js';
import { Panels } from './panels.js';
import { Playground, presetWork, workOf } from './playground.js';
import { PRESETS } from './presets.js';
import type { Project } from './project.js';
import { forgetWork, loadWork, storedTitles } from './storage.js';

async function share(project: Project): Promise<void> {
  const [link, lacksFiles] = await linkTo(project);
  const box = Object.assign(byId('link', 'input'), { hidden: false, value: link });
  box.select();
  // A page that is not served securely has no clipboard.
  const isCopied = await (async () => navigator.clipboard.writeText(link))().then(
    () => true,
    () => false,
  );
  const rest = lacksFiles
    ? ' It has stand-ins for the files that only you have. To share those, download the world.'
    : '';
  say(`${isCopied ? 'The link is copied.' : 'Copy the link from the box under the button.'}${rest}`);
}

function connect(playground: Playground): void {
  const onClick = (id: string, action: (project: Project) => unknown) => {
    byId(id, 'button').onclick = guarded(() => playground.project && action(playground.project));
  };
  onClick('undo', (project) => project.edit('undo'));
  onClick('redo', (project) => project.edit('redo'));
  onClick('zip', downloadWorld);
  onClick('glb', (project) => {
    downloadScene(project, playground.stage.camera.position);
  });
  onClick('share', share);
  onClick('forget', async ({ work: { id, title } }) => {
    if (!confirm(`Discard all that you have done to "${title}"?`)) return;
    await forgetWork(id);
    await playground.open(() => workOf(PRESETS.has(id) ? id : 'valley'));
  });
  addEventListener('keydown', (event) => {
    const isTyping = event.target instanceof Element && event.target.matches('textarea, input:not([type])');
    const key = event.key.toLowerCase();
    if (isTyping || !(event.ctrlKey || event.metaKey) || !['z', 'y'].includes(key)) return;
    event.preventDefault();
    byId(key === 'y' || event.shiftKey ? 'redo' : 'undo', 'button').click();
  });

  const [worlds, chosen] = [byId('worlds', 'select'), byId('chosen', 'input')];
  worlds.onchange = () => {
    const id = worlds.value;
    say('');
    void playground.open(() => workOf(id));
  };
  const take = (list: FileList | null | undefined) => {
    const files = [...(list ?? [])];
    say('');
    if (files.length > 0) void playground.open(async () => takeFiles(await readFiles(files), playground.project));
  };
  byId('choose', 'button').onclick = chosen.click.bind(chosen);
  chosen.onchange = () => {
    take(chosen.files);
    chosen.value = '';
  };
  document.ondragover = (event) => !event.dataTransfer?.types.includes('Files');
  document.ondrop = (event) => {
    take(event.dataTransfer?.files);
    return !event.dataTransfer?.files.length;
  };
}

/** The link then leaves the address, so that a reload opens what has been made of it. */
async function followLink(playground: Playground): Promise<boolean> {
  const { hash, pathname, search } = location;
  if (!isLink(hash)) return false;
  history.replaceState(null, '', pathname + search);
  return playground.open(async () => (await loadWork(hash)) ?? workOfLink(hash));
}

async function start(): Promise<void> {
  await showProgress('Loading Sward…', 0.05);
  const playground = new Playground(new Panels(await worldSchema()));
  connect(playground);
  addEventListener(
    'hashchange',
    guarded(() => followLink(playground)),
  );
  if (await followLink(playground)) return;
  const address = new URL(location.href);
  const asked = address.searchParams.get('world') ?? '';
  address.searchParams.delete('world');
  history.replaceState(null, '', address);
  const [last] = await storedTitles();
  const id = PRESETS.has(asked) ? asked : (last?.id ?? 'valley');
  if (await playground.open(() => workOf(id))) return;
  // What is stored stays as it is.
  await playground.open(async () => ({ ...(await presetWork('valley')), id: `valley ${String(Date.now())}` }));
}

start().catch((error: unknown) => {
  byId('loading', 'div').hidden = true;
  complain(error, 'The playground cannot start. It needs WebGL 2, and WebAssembly with SIMD.');
});
