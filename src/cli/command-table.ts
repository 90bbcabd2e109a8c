import { msg, type Text } from '../base/text.ts';
import type { Command } from './command.ts';

export interface CommandEntry {
  readonly name: string;
  readonly summary: Text;
  /** Commands load on demand, so that none pays for another. */
  load(): Promise<{ readonly command: Command }>;
}

export const COMMANDS: readonly CommandEntry[] = [
  {
    name: 'ls',
    summary: msg`List a server's tools, resources and prompts`,
    load: () => import('./commands/ls.ts'),
  },
  {
    name: 'call',
    summary: msg`Call one tool, and show its frames and timings`,
    load: () => import('./commands/call.ts'),
  },
  { name: 'read', summary: msg`Read a resource`, load: () => import('./commands/read.ts') },
  { name: 'prompt', summary: msg`Get a prompt`, load: () => import('./commands/prompt.ts') },
  { name: 'request', summary: msg`Send any request`, load: () => import('./commands/request.ts') },
  {
    name: 'watch',
    summary: msg`Stand between a client and its server, with a live view`,
    load: () => import('./commands/watch.ts'),
  },
  {
    name: 'record',
    summary: msg`Stand between a client and its server, and record`,
    load: () => import('./commands/record.ts'),
  },
  { name: 'show', summary: msg`Read a recording back`, load: () => import('./commands/show.ts') },
  {
    name: 'tui',
    summary: msg`Explore a server, a recording or the running taps on one screen`,
    load: () => import('./commands/tui.ts'),
  },
  {
    name: 'mock',
    summary: msg`Serve a recording as an MCP server`,
    load: () => import('./commands/mock.ts'),
  },
  {
    name: 'redact',
    summary: msg`Remove the secrets from a recording, or look for them`,
    load: () => import('./commands/redact.ts'),
  },
  {
    name: 'export',
    summary: msg`Turn a recording into a web page, a HAR file or OpenTelemetry spans`,
    load: () => import('./commands/export.ts'),
  },
  {
    name: 'snapshot',
    summary: msg`Write a server's contract to a file`,
    load: () => import('./commands/snapshot.ts'),
  },
  {
    name: 'diff',
    summary: msg`Compare two contracts, and fail on a breaking change`,
    load: () => import('./commands/diff.ts'),
  },
  {
    name: 'verify',
    summary: msg`Send a recording's requests again, and compare the answers`,
    load: () => import('./commands/verify.ts'),
  },
  {
    name: 'lint',
    summary: msg`Look for poisoned text, and for schemas that clients refuse`,
    load: () => import('./commands/lint.ts'),
  },
  {
    name: 'check',
    summary: msg`Test a server or a recording against the specification`,
    load: () => import('./commands/check.ts'),
  },
  {
    name: 'triage',
    summary: msg`Say what went wrong in a recording, and how to fix it`,
    load: () => import('./commands/triage.ts'),
  },
  {
    name: 'health',
    summary: msg`Check that servers are up, once or at intervals`,
    load: () => import('./commands/health.ts'),
  },
  {
    name: 'preflight',
    summary: msg`Find out why a server starts in your shell but not in a client`,
    load: () => import('./commands/preflight.ts'),
  },
  {
    name: 'discover',
    summary: msg`List the servers that your clients are configured with`,
    load: () => import('./commands/discover.ts'),
  },
  {
    name: 'attach',
    summary: msg`Put the tap in front of a server, in its client's config`,
    load: () => import('./commands/attach.ts'),
  },
  {
    name: 'detach',
    summary: msg`Take the tap out of a client's config`,
    load: () => import('./commands/detach.ts'),
  },
  {
    name: 'serve',
    summary: msg`Play a server by hand, from a dashboard or a REST API`,
    load: () => import('./commands/serve.ts'),
  },
  { name: 'rules', summary: msg`List and explain the rules`, load: () => import('./commands/rules.ts') },
  {
    name: 'login',
    summary: msg`Log in to a remote server with OAuth`,
    load: () => import('./commands/login.ts'),
  },
  {
    name: 'logout',
    summary: msg`Forget a remote server's login`,
    load: () => import('./commands/logout.ts'),
  },
  {
    name: 'completion',
    summary: msg`Print a completion script for bash, zsh or fish`,
    load: () => import('./commands/completion.ts'),
  },
  {
    name: 'demo',
    summary: msg`Take a tour with a built-in server`,
    load: () => import('./commands/demo.ts'),
  },
];
