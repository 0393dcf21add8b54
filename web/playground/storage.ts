// Keeps each world's work in the browser.

import type { Level } from 'sward/edit';

import type { FileMap } from './presets.js';

type Calls = { [Name in keyof Level as Level[Name] extends (...args: never) => unknown ? Name : never]: Level[Name] };
/** The name of one of a level's methods, and its arguments. */
export type Edit = { [Name in keyof Calls]: [Name, ...Parameters<Calls[Name]>] }[keyof Calls];

/** A world as it started, and all that has been done to it. That is quicker to store than its changed files. */
export interface Work {
  version: 1;
  id: string;
  title: string;
  /** The preset whose files it has started with, if any. */
  preset: string;
  files: FileMap;
  edits: Edit[];
  /** A text that does not load yet. */
  draft?: string;
}

const STORES = ['works', 'titles', 'files'];

function answerTo<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => {
      resolve(request.result);
    };
    request.onerror = () => {
      reject(request.error ?? new Error('the browser has refused to store it'));
    };
  });
}

/** It is undefined where the browser allows no storage. */
const database = (async () => {
  const request = indexedDB.open('sward-playground');
  request.onupgradeneeded = () => {
    for (const name of STORES) request.result.createObjectStore(name, { keyPath: 'id' });
  };
  return answerTo(request);
})().catch(() => undefined);

async function change(action: (store: IDBObjectStore) => void): Promise<void> {
  const transaction = (await database)?.transaction(STORES, 'readwrite');
  if (!transaction) throw new Error('this browser allows the page no storage');
  for (const name of STORES) action(transaction.objectStore(name));
  transaction.commit();
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => {
      reject(transaction.error ?? new Error('the browser has refused to store it'));
    };
  });
}

export interface Title {
  id: string;
  title: string;
  /** When it was last opened or changed. */
  time: number;
}

/** The works whose files are in the store. Those never change, and may be large. */
const hasStoredFiles = new WeakSet<Work>();

export async function storeWork(work: Work): Promise<void> {
  const { files, ...rest } = work;
  const title: Title = { id: work.id, title: work.title, time: Date.now() };
  const records = { works: rest, titles: title, files: hasStoredFiles.has(work) ? undefined : { id: work.id, files } };
  await change((store) => {
    const record = records[store.name as keyof typeof records];
    if (record) store.put(record);
  });
  hasStoredFiles.add(work);
}

let release = (): void => undefined;

/** Keeps other tabs from storing over a work. If one has it already, this tab goes on with a copy. */
export async function claim(work: Work): Promise<void> {
  release();
  const hold = (onHeld: () => void) => new Promise<void>((resolve) => ((release = resolve), onHeld()));
  const take = () =>
    new Promise<void>((resolve, reject) => {
      // After a reload, the page that was here before may have it for a moment longer.
      navigator.locks.request(work.id, { signal: AbortSignal.timeout(2000) }, () => hold(resolve)).catch(reject);
    });
  // A page that is not served securely has no locks.
  if (!('locks' in navigator)) return;
  await take().catch(() => {
    [work.id, work.title] = [`copy ${String(Date.now())}`, `${work.title} (copy)`];
    return take().catch(() => undefined);
  });
}

export function forgetWork(id: string): Promise<void> {
  return change((store) => store.delete(id));
}

export async function loadWork(id: string): Promise<Work | undefined> {
  const transaction = (await database)?.transaction(STORES);
  const read = (name: string) =>
    transaction && answerTo(transaction.objectStore(name).get(id) as IDBRequest<Work | undefined>);
  const [work, files] = await Promise.all(['works', 'files'].map(async (name) => read(name)));
  return work && files && { ...work, files: files.files };
}

/** The latest comes first. */
export async function storedTitles(): Promise<Title[]> {
  const store = (await database)?.transaction('titles').objectStore('titles');
  const all = store ? await answerTo(store.getAll() as IDBRequest<Title[]>) : [];
  return all.sort((a, b) => b.time - a.time);
}
