import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { isIP } from 'node:net';
import { generate } from 'selfsigned';
import { onTestFinished } from 'vitest';

const DAY = 24 * 3600 * 1000;
const KEYS = { keyType: 'ec', algorithm: 'sha256' };

/** A new authority. Its `cert` is what `--ca` takes. */
export async function authority() {
  const made = await generate([{ name: 'commonName', value: `Test CA ${randomUUID()}` }], {
    ...KEYS,
    extensions: [
      { name: 'basicConstraints', cA: true, critical: true },
      { name: 'keyUsage', keyCertSign: true, critical: true },
    ],
  });
  return { key: made.private, cert: made.cert };
}

/** Options for `https.createServer`. Without `ca`, the certificate is self-signed. */
export async function certificate({ ca, names = ['localhost', '127.0.0.1'], expired = false } = {}) {
  const altNames = names.map((name) => (isIP(name) ? { type: 7, ip: name } : { type: 2, value: name }));
  const made = await generate([{ name: 'commonName', value: names[0] }], {
    ...KEYS,
    ca,
    notBeforeDate: new Date(Date.now() - 2 * DAY),
    notAfterDate: new Date(Date.now() + (expired ? -DAY : DAY)),
    extensions: [{ name: 'subjectAltName', altNames }],
  });
  return { key: made.private, cert: made.cert };
}

/** Serves on a free loopback port until the running test ends, over TLS if given a certificate. */
export async function serveOnLoopback(handler, tls) {
  const server = tls ? https.createServer(tls, handler) : http.createServer(handler);
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(stop);
  const { port } = server.address();
  return { server, sockets, stop, port, origin: `${tls ? 'https' : 'http'}://127.0.0.1:${port}` };
}
