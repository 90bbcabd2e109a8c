import { msg, type Text } from '../../core/base/text.ts';

export interface CommandEntry {
  readonly name: string;
  readonly summary: Text;
}

export interface CommandGroup {
  /** The task that its commands are for. */
  readonly title: Text;
  readonly commands: readonly CommandEntry[];
}

export const COMMAND_GROUPS: readonly CommandGroup[] = [
  {
    title: msg`Talk to any server:`,
    commands: [
      { name: 'ls', summary: msg`List a server's tools, resources and prompts` },
      { name: 'call', summary: msg`Call one tool, and show its frames and timings` },
      { name: 'read', summary: msg`Read a resource` },
      { name: 'prompt', summary: msg`Get a prompt` },
      { name: 'request', summary: msg`Send any request` },
      { name: 'session', summary: msg`Keep a server running between commands, as @NAME` },
      { name: 'bench', summary: msg`Put load on a server, and measure its latency and errors` },
      { name: 'tui', summary: msg`Explore a server, a recording or the running taps on one screen` },
      { name: 'login', summary: msg`Log in to a remote server with OAuth` },
      { name: 'logout', summary: msg`Forget a remote server's login` },
    ],
  },
  {
    title: msg`See what a real client says:`,
    commands: [
      { name: 'discover', summary: msg`List the servers that your clients are configured with` },
      { name: 'attach', summary: msg`Put the tap in front of a server, in its client's config` },
      { name: 'detach', summary: msg`Take the tap out of a client's config` },
      { name: 'watch', summary: msg`Stand between a client and its server, with a live view` },
      { name: 'record', summary: msg`Stand between a client and its server, and record` },
      { name: 'recordings', summary: msg`List the taps' recordings by server, client and time` },
      { name: 'show', summary: msg`Read a recording back` },
      { name: 'stats', summary: msg`Say what each tool costs in tokens, and how it is used` },
      { name: 'web', summary: msg`See the running taps and the recordings in a browser` },
    ],
  },
  {
    title: msg`Find out what is wrong:`,
    commands: [
      { name: 'triage', summary: msg`Say what went wrong in a recording, and how to fix it` },
      { name: 'preflight', summary: msg`Find out why a server starts in your shell but not in a client` },
      { name: 'health', summary: msg`Check that servers are up, once or at intervals` },
    ],
  },
  {
    title: msg`Test an agent without its server:`,
    commands: [
      { name: 'mock', summary: msg`Serve a recording or a scenario as an MCP server` },
      { name: 'run', summary: msg`Run any test command with mocks, and fail it on a miss` },
    ],
  },
  {
    title: msg`Test a client against any answer or fault:`,
    commands: [{ name: 'serve', summary: msg`Play a server by hand, from a dashboard or a REST API` }],
  },
  {
    title: msg`Catch breaking changes, poisoned text and protocol bugs:`,
    commands: [
      { name: 'test', summary: msg`Run scenarios against a server` },
      { name: 'fuzz', summary: msg`Look for crashes, hangs and other faults in a server's tools` },
      { name: 'snapshot', summary: msg`Write a server's contract to a file` },
      { name: 'diff', summary: msg`Compare two contracts, and fail on a breaking change` },
      { name: 'verify', summary: msg`Send a recording's requests again, and compare the answers` },
      { name: 'lint', summary: msg`Look for poisoned text, and for schemas that clients refuse` },
      { name: 'check', summary: msg`Test a server or a recording against the specification` },
      { name: 'rules', summary: msg`List and explain the rules` },
    ],
  },
  {
    title: msg`Share a session:`,
    commands: [
      { name: 'redact', summary: msg`Remove the secrets from a recording, or look for them` },
      {
        name: 'export',
        summary: msg`Turn a recording into a scenario, a web page, HAR or OpenTelemetry spans`,
      },
    ],
  },
  {
    title: msg`Get started:`,
    commands: [
      { name: 'demo', summary: msg`Take a tour with a built-in server` },
      { name: 'completion', summary: msg`Print a completion script for bash, zsh or fish` },
      { name: 'licenses', summary: msg`Print the licences of mcptap and of the software that it bundles` },
    ],
  },
];

export const COMMANDS: readonly CommandEntry[] = COMMAND_GROUPS.flatMap(({ commands }) => commands);
