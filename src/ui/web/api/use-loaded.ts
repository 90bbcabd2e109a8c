import { useEffect, useState } from 'preact/hooks';
import type { Json } from '../../../core/base/json.ts';
import { load } from './request.ts';

/** What the API has at a path. It is `undefined` without a path, while it loads, and if the server no longer has it. */
export function useLoaded(path: string | undefined): Json | undefined {
  const [loaded, setLoaded] = useState<Json>();
  useEffect(() => {
    if (path !== undefined) load(path).then(setLoaded, () => {});
  }, [path]);
  return loaded;
}
