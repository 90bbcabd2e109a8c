import { Runtime } from '../runtime.ts';

/** For reading that a page asked for. The terminal hears nothing of it, and it learns its secrets from the file alone. */
export function quietRuntime({ host, config, frontEnd }: Runtime): Runtime {
  const quiet = new Runtime(host, { note() {}, signal: () => frontEnd.signal() });
  quiet.config = config;
  quiet.redactor = quiet.newRedactor();
  return quiet;
}
