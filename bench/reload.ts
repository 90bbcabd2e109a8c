// Whether 200 reloads under one client leave processes, descriptors or memory behind. It reads /proc, so it needs Linux.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const RELOADS = 200;
const scratch = mkdtempSync(join(tmpdir(), 'mcptap-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
const [server, watched, probe] = ['server.cjs', 'version.txt', 'probe.cjs'].map((name) =>
  join(scratch, name),
);
copyFileSync('bench/tiny-server.cjs', server);
writeFileSync(watched, '0');
// Resident memory moves with the collector's mood, so the live heap is asked for as well.
writeFileSync(
  probe,
  `process.on('SIGWINCH', () => { gc(); console.error('heap', process.memoryUsage().heapUsed); });`,
);

const proxy = spawn(
  process.execPath,
  ['--expose-gc', '-r', probe, 'dist/cli.js', 'watch', '--reload', watched, '--', process.execPath, server],
  {
    env: { ...process.env, MCPTAP_HOME: scratch, MCPTAP_BENCH_MARK: scratch },
  },
);
const [answers, log] = [proxy.stdout, proxy.stderr].map((input) => createInterface({ input }));
const send = (message) => proxy.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
const next = (lines, pattern) =>
  new Promise((resolve) => {
    lines.on('line', function onLine(line) {
      if (!pattern.test(line)) return;
      lines.off('line', onLine);
      resolve(line);
    });
  });
const read = (path) => {
  try {
    return readFileSync(path, 'latin1');
  } catch {
    return '';
  }
};
/** Its children, and whatever else has inherited its environment. */
const processes = () =>
  readdirSync('/proc').filter(
    (pid) =>
      Number(pid) !== proxy.pid &&
      (read(`/proc/${pid}/environ`).includes(`MARK=${scratch}`) ||
        read(`/proc/${pid}/status`).includes(`PPid:\t${proxy.pid}\n`)),
  ).length;

send({
  id: 0,
  method: 'initialize',
  params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'bench', version: '1' } },
});
await next(answers, /"id":0/);
send({ method: 'notifications/initialized' });
const rows = {};
for (let count = 1; count <= RELOADS; count++) {
  writeFileSync(watched, String(count));
  await next(log, /Reloaded in/);
  send({ id: count, method: 'tools/list' });
  if (!(await next(answers, /"id":\d/)).includes('"result"'))
    throw new Error(`Reload ${count} left no server.`);
  if (![10, 50, 100, RELOADS].includes(count)) continue;
  proxy.kill('SIGWINCH');
  const heap = Number((await next(log, /^heap /)).split(' ')[1]);
  rows[`after ${count}`] = {
    processes: processes(),
    descriptors: readdirSync(`/proc/${proxy.pid}/fd`).length,
    'heap MB': Number((heap / 2 ** 20).toFixed(1)),
    'resident MB': Math.round(Number(/VmRSS:\s*(\d+)/.exec(read(`/proc/${proxy.pid}/status`))[1]) / 1024),
  };
}
proxy.stdin.end();
await once(proxy, 'close');
await sleep(100);
console.table({ ...rows, 'after the end': { processes: processes() } });
