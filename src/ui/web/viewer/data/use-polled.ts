import { useEffect, useRef, useState } from 'preact/hooks';
import type { Text } from '../../../../core/base/text.ts';
import { asRequestError } from '../../api/request.ts';

const REST_FACTOR = 3;
const MAX_REST_MS = 15_000;

export interface Loaded<Value> {
  /** While another subject loads, this is still the last one's, so that nothing flickers. */
  readonly value?: Value | undefined;
  readonly problem?: Text | undefined;
  readonly isCurrent: boolean;
}

interface Options<Value> {
  /** How long to wait before loading again, if at all. It gets nothing after a failure. */
  readonly again?: (value: Value | undefined) => number | undefined;
  /** The same subject is loaded again when this changes. */
  readonly revision?: string | number | undefined;
}

/** Loads whenever `subject` changes, and again for as long as `again` asks and the tab can be seen. */
export function usePolled<Value>(
  subject: string,
  load: () => Promise<Value>,
  options: Options<Value> = {},
): Loaded<Value> {
  const [state, setState] = useState<{ subject?: string; value?: Value; problem?: Text }>({});
  const latest = useRef({ load, again: options.again });
  latest.current = { load, again: options.again };
  useEffect(() => {
    let isWanted = true;
    let timer: number | undefined;
    const run = async (): Promise<void> => {
      const began = performance.now();
      let value: Value | undefined;
      try {
        value = await latest.current.load();
        if (isWanted) setState({ subject, value });
      } catch (error) {
        const problem = asRequestError(error).text;
        if (isWanted)
          setState((last) => ({
            subject,
            problem,
            value: last.subject === subject ? last.value : undefined,
          }));
      }
      const delay = isWanted ? latest.current.again?.(value) : undefined;
      // What takes the server long is asked for less often.
      const rest = Math.min(MAX_REST_MS, (performance.now() - began) * REST_FACTOR);
      if (delay !== undefined)
        timer = setTimeout(() => whenVisible(() => isWanted && run()), Math.max(delay, rest));
    };
    void run();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [subject, options.revision]);
  const isCurrent = state.subject === subject;
  return { value: state.value, problem: isCurrent ? state.problem : undefined, isCurrent };
}

function whenVisible(work: () => void): void {
  if (document.hidden) document.addEventListener('visibilitychange', work, { once: true });
  else work();
}
