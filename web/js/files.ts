// Reads dropped or chosen files and folders. Nothing is uploaded.

import type { Input } from "rolefit";
import { askOnce } from "./engine/engine.ts";
import type { Found } from "./found.ts";

const MAX_FILES = 10_000;
const MAX_TOTAL_BYTES = 64 << 20;

export interface Opened {
  files: Input[];
  /** The names of the files that could not be read, or were over the limits. */
  unread: string[];
}

interface Listed {
  path: string;
  isFolder: boolean;
}

interface ListedFile extends Listed {
  file: () => Promise<File>;
}

/** The core says what it wants of a folder. A file that is given by itself is read whatever its name. */
async function wanted<Item extends Listed>(all: Item[]): Promise<Item[]> {
  const answers = await askOnce<boolean[]>("worthReading", all.map(({ path, isFolder }) => [path, isFolder]));
  return all.filter(({ path }, index) => answers[index] || !path.includes("/"));
}

async function readAll(listed: ListedFile[], unread: string[]): Promise<Opened> {
  const contents = new Map<string, Uint8Array>();
  let room = MAX_TOTAL_BYTES;
  for (const { path, file } of listed.toSorted((one, other) => one.path.localeCompare(other.path))) {
    const buffer = await file()
      .then((file) => (file.size <= room && contents.size < MAX_FILES ? file.arrayBuffer() : undefined))
      .catch(() => undefined);
    room -= buffer?.byteLength ?? 0;
    if (buffer) contents.set(path, new Uint8Array(buffer));
    else unread.push(path);
  }
  const texts = await askOnce<string[]>("decode", [...contents.values()]);
  const files = Array.from(contents.keys(), (name, index) => ({ name, text: texts[index] ?? "", discovered: name.includes("/") }));
  return { files: files.filter(({ text }) => !text.includes("\0")), unread };
}

async function walk(folder: FileSystemDirectoryEntry, listed: ListedFile[], unread: string[]): Promise<void> {
  const pathOf = (entry: FileSystemEntry) => entry.fullPath.replace(/^\//, "");
  const reader = folder.createReader();
  // Each call gives the next batch, and an empty one ends the folder.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[] | undefined>((done) => reader.readEntries(done, () => done(undefined)));
    if (!batch) unread.push(pathOf(folder));
    if (!batch?.length) return;
    for (const { entry, ...about } of await wanted(batch.map((entry) => ({ entry, path: pathOf(entry), isFolder: entry.isDirectory })))) {
      if (about.isFolder) await walk(entry as FileSystemDirectoryEntry, listed, unread);
      else listed.push({ ...about, file: () => new Promise((done, fail) => (entry as FileSystemFileEntry).file(done, fail)) });
    }
  }
}

async function read(found: Found[]): Promise<Opened> {
  const chosen = found.filter((item) => item instanceof File);
  const listed = await wanted(chosen.map((file) => ({ path: file.webkitRelativePath || file.name, isFolder: false, file: async () => file })));
  const unread: string[] = [];
  for (const item of found) if (!(item instanceof File)) await walk(item, listed, unread);
  return readAll(listed, unread);
}

export function readFound(found: Found[]): Promise<Opened> {
  return read(found).catch(() => ({ files: [], unread: found.map(({ name }) => name) }));
}

export function chooseFiles(folder: boolean, take: (opened: Opened) => void): void {
  const input = document.createElement("input");
  input.type = "file";
  input.multiple = true;
  input.webkitdirectory = folder;
  input.addEventListener("change", () => void readFound(Array.from(input.files ?? [])).then(take));
  input.click();
}
