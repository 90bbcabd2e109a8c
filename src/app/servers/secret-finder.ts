import type { SecretContext } from '../../features/faults/leaked-secret.ts';
import type { Server } from '../../net/transport/server-address.ts';
import type { Runtime } from '../runtime.ts';

/**
 * Finds secrets in a server's answers. The runtime's own redactor would not do: it follows every token that it has
 * seen in the traffic, also one that a tool is meant to hand out.
 */
export function secretFinder(runtime: Runtime, server: Server): SecretContext['secretsIn'] {
  const redactor = runtime.newRedactor();
  if (server.kind === 'http') {
    redactor.learnFromGiven(server.headers);
    redactor.url(server.url.href);
  } else {
    const { command, env } = server.launch;
    redactor.learnFrom(env);
    redactor.learnFromCommand(command);
  }
  return (text) => redactor.secretsIn(text);
}
