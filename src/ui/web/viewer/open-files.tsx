import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { msg } from '../../../core/base/text.ts';
import { attempt } from '../api/request.ts';
import { show } from '../state/view.ts';
import { t } from '../words.ts';
import type { Actions } from './data/viewer-data.ts';
import { go } from './place.ts';
import { work } from './work.ts';

export function openFiles(actions: Actions, files: FileList | null | undefined): Promise<void> {
  return attempt(open(actions, [...(files ?? [])]));
}

async function open(actions: Actions, files: readonly File[]): Promise<void> {
  const sessions: string[] = [];
  for (const file of files) {
    const onProgress = (share: number): void =>
      show({ notice: { text: msg`Opening ${file.name}… ${Math.floor(share * 100)}%` } });
    sessions.push(await actions.open(file, onProgress));
    show({ notice: undefined });
    work.changes++;
    go({ tab: 'calls', sessions: [...sessions], call: undefined, against: undefined, filter: '' });
  }
}

/** Takes files that are dropped anywhere on the page. */
export function DropZone({ actions }: { readonly actions: Actions }): JSX.Element | null {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const onDrag = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      setOver(event.type === 'dragover' || (event.type === 'dragleave' && event.relatedTarget !== null));
      if (event.type === 'drop') void openFiles(actions, event.dataTransfer.files);
    };
    const done = new AbortController();
    for (const type of ['dragover', 'dragleave', 'drop'] as const)
      addEventListener(type, onDrag, { signal: done.signal });
    return () => done.abort();
  }, []);
  return isOver ? <div class="drop-zone">{t(msg`Drop a recording to open it`)}</div> : null;
}
