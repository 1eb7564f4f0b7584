// Files come by a drop anywhere on the page, or from the two buttons.
import type { DroppedFile } from 'txcript/browser';
import { byId } from './dom';

const isFolder = (entry: FileSystemEntry): entry is FileSystemDirectoryEntry => entry.isDirectory;

/** A folder gives its entries a batch at a time. */
async function childrenOf(reader: FileSystemDirectoryReader): Promise<FileSystemEntry[]> {
  const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
  return batch.length > 0 ? batch.concat(await childrenOf(reader)) : [];
}

async function filesUnder(entry: FileSystemEntry): Promise<DroppedFile[]> {
  if (isFolder(entry)) return (await Promise.all((await childrenOf(entry.createReader())).map(filesUnder))).flat();
  const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
  return [{ file, path: entry.fullPath }];
}

async function filesIn({ items }: DataTransfer): Promise<DroppedFile[]> {
  const found = Array.from(items, (item) => {
    const entry = item.webkitGetAsEntry();
    return entry && isFolder(entry) ? filesUnder(entry) : (item.getAsFile() ?? []);
  });
  return (await Promise.all(found)).flat();
}

export function onFiles(take: (files: Promise<DroppedFile[]>) => void): void {
  for (const id of ['files', 'folder']) {
    const input = byId<HTMLInputElement>(id);
    byId(`choose-${id}`).onclick = () => input.click();
    input.onchange = () => {
      // A file loses its `webkitRelativePath` on the way to a worker in some browsers.
      const files = Array.from(input.files ?? [], (file) =>
        file.webkitRelativePath ? { file, path: file.webkitRelativePath } : file,
      );
      input.value = '';
      take(Promise.resolve(files));
    };
  }
  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      document.body.classList.toggle('dragging', type === 'dragover');
      if (type === 'drop') take(filesIn(event.dataTransfer));
    });
  }
}
