// Files that have been dropped or chosen, and not read yet. The page takes them before the checker has loaded.

export type Found = File | FileSystemDirectoryEntry;

/** Must be called during the event: its items are gone afterwards. */
export function dropped(transfer: DataTransfer): Found[] {
  return Array.from(transfer.items).flatMap((item): Found | Found[] => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? (entry as FileSystemDirectoryEntry) : (item.getAsFile() ?? []);
  });
}

/** What the user handed over while the checker was loading. */
export interface Early {
  text: string;
  found: Found[];
}
