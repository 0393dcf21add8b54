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

const STORES = ['works', 'titles'];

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

export function storeWork(work: Work): Promise<void> {
  const title: Title = { id: work.id, title: work.title, time: Date.now() };
  return change((store) => store.put(store.name === 'works' ? work : title));
}

export function forgetWork(id: string): Promise<void> {
  return change((store) => store.delete(id));
}

export async function loadWork(id: string): Promise<Work | undefined> {
  const store = (await database)?.transaction('works').objectStore('works');
  return store && answerTo(store.get(id) as IDBRequest<Work | undefined>);
}

/** The latest comes first. */
export async function storedTitles(): Promise<Title[]> {
  const store = (await database)?.transaction('titles').objectStore('titles');
  const all = store ? await answerTo(store.getAll() as IDBRequest<Title[]>) : [];
  return all.sort((a, b) => b.time - a.time);
}
