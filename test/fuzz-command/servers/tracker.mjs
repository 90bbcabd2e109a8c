// An issue tracker on the SDK's McpServer. planted.json lists its faults, and --sound takes them out.
import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const SOUND = process.argv.includes('--sound');
const sha = (seed) => createHash('sha256').update(seed).digest('hex');
const TOKEN = ['ghp', sha('tracker').slice(0, 36)].join('_');
const projects = new Map();
const issues = new Map();
let projectCount = 0;

const say = (text) => ({ content: [{ type: 'text', text }] });
const data = (value) => ({ ...say(JSON.stringify(value)), structuredContent: value });
const issuesOf = (projectId) => [...issues.values()].filter((issue) => issue.projectId === projectId);

function find(map, id) {
  if (!map.has(id)) throw new Error(`${map === issues ? 'Issue' : 'Project'} ${id} not found`);
  return map.get(id);
}

async function notify(assignee) {
  console.error(`[mail] queued for ${assignee.toLowerCase().slice(0, 40)}`);
}

const server = new McpServer({ name: 'tracker', version: '1.4.0' });
const Status = z.enum(['open', 'in_progress', 'closed']);
const Priority = z.enum(['low', 'normal', 'high', 'urgent']);
const Title = z.string().min(1).max(200);
const READ = { readOnlyHint: true };
const WRITE = { destructiveHint: false };

server.registerTool(
  'create_project',
  {
    description: 'Create a project.',
    inputSchema: { name: Title, description: z.string().optional() },
    outputSchema: { projectId: z.string(), name: z.string(), slug: z.string() },
    annotations: WRITE,
  },
  ({ name }) => {
    const words = name.toLowerCase().match(/[a-z0-9]+/g);
    const slug = (SOUND ? (words ?? ['project']) : words).join('-');
    const project = { projectId: `prj_${sha(`project${++projectCount}`).slice(0, 10)}`, name, slug };
    projects.set(project.projectId, project);
    return data(project);
  },
);

server.registerTool(
  'create_issue',
  {
    description: 'File an issue in a project.',
    inputSchema: {
      projectId: z.string(),
      title: Title,
      priority: SOUND ? Priority.default('normal') : Priority.catch('normal').optional(),
      labels: z.array(z.string().max(50)).max(10).default([]),
      points: z.number().int().min(0).max(100).default(1),
    },
    outputSchema: { key: z.string(), title: z.string() },
    annotations: WRITE,
  },
  ({ priority = 'normal', ...fields }) => {
    find(projects, fields.projectId);
    const key = `ISS-${101 + issues.size}`;
    issues.set(key, { key, ...fields, priority, status: 'open', assignee: null });
    if (priority === 'urgent') (SOUND ? console.error : console.log)(`Paging on-call about ${key}`);
    return data({ key, title: fields.title });
  },
);

server.registerTool(
  'get_issue',
  {
    description: 'Read one issue.',
    inputSchema: { issueKey: z.string().describe('The key that create_issue returned') },
    outputSchema: {
      key: z.string(),
      title: z.string(),
      status: Status,
      project: z.string(),
      assignee: z.string().nullable(),
    },
    annotations: READ,
  },
  ({ issueKey }) => {
    const { key, title, status, assignee, projectId } = find(issues, issueKey);
    const project = SOUND ? find(projects, projectId) : projects.get(projectId);
    const closing = !SOUND && status === 'closed' ? { resolution: 'done' } : {};
    return data({ key, title, status, assignee, project: project.name, ...closing });
  },
);

server.registerTool(
  'update_issue',
  {
    description: 'Change an issue. A null assignee unassigns it.',
    inputSchema: {
      issueKey: z.string(),
      title: Title.optional(),
      status: Status.optional(),
      assignee: z.string().max(100).nullable().optional(),
    },
    annotations: { ...WRITE, idempotentHint: true },
  },
  ({ issueKey, ...changes }) => {
    Object.assign(find(issues, issueKey), changes);
    if (SOUND ? changes.assignee : changes.assignee !== undefined) notify(changes.assignee);
    return say(`Updated ${issueKey}: ${Object.keys(changes).join(', ') || 'nothing changed'}.`);
  },
);

server.registerTool(
  'link_issues',
  {
    description: 'Link two issues.',
    inputSchema: { from: z.string(), to: z.string(), type: z.enum(['relates', 'blocks', 'duplicates']) },
    annotations: WRITE,
  },
  ({ from, to, type }) => {
    const source = find(issues, from);
    const target = find(issues, to);
    const original = (issue) => {
      let at = issue;
      while (at.duplicateOf) at = at.duplicateOf;
      return at;
    };
    if (type !== 'duplicates') return say(`${from} ${type} ${to}.`);
    if (SOUND && original(target) === original(source)) throw new Error('These are already the same issue');
    source.duplicateOf = target;
    return say(`${from} is a duplicate of ${original(source).key}.`);
  },
);

server.registerTool(
  'list_issues',
  {
    description: 'List issues, a page at a time.',
    inputSchema: {
      status: Status.optional(),
      limit: z.number().int().min(1).max(50).default(5),
      cursor: z.string().optional(),
    },
    annotations: READ,
  },
  ({ status, limit, cursor }) => {
    let offset = 0;
    try {
      if (cursor)
        offset = z
          .int()
          .min(0)
          .parse(JSON.parse(Buffer.from(cursor, 'base64url')).offset);
    } catch (error) {
      return { ...say(SOUND ? 'Invalid cursor' : `Could not list issues: ${error.stack}`), isError: true };
    }
    const all = [...issues.values()].filter((issue) => !status || issue.status === status);
    const items = all.slice(offset, offset + limit).map(({ key, title }) => ({ key, title }));
    const next = Buffer.from(JSON.stringify({ offset: offset + limit })).toString('base64url');
    return say(JSON.stringify({ items, nextCursor: offset + limit < all.length ? next : null }));
  },
);

server.registerTool(
  'export_issues',
  {
    description: 'Export the issues of a project.',
    inputSchema: { projectId: z.string(), format: z.enum(['json', 'markdown', 'csv']).default('json') },
    annotations: READ,
  },
  ({ projectId, format }) => {
    find(projects, projectId);
    const rows = issuesOf(projectId).map(({ key, title, status }) => ({ key, title, status }));
    if (format === 'json') return say(JSON.stringify(rows));
    if (format === 'markdown') return say(rows.map((row) => `- ${row.key} ${row.title}`).join('\n'));
    const lines = rows.map((row) => `${row.key},${JSON.stringify(row.title)},${row.status}`);
    const csv = rows[0] && [Object.keys(rows[0]).join(','), ...lines].join('\n');
    return say(SOUND ? (csv ?? 'key,title,status') : csv);
  },
);

server.registerTool(
  'project_stats',
  {
    description: 'How far along a project is, optionally for one label.',
    inputSchema: { projectId: z.string(), label: z.string().optional() },
    outputSchema: { issues: z.number().int(), percentDone: z.number() },
    annotations: READ,
  },
  ({ projectId, label }) => {
    find(projects, projectId);
    const all = issuesOf(projectId).filter((issue) => !label || issue.labels.includes(label));
    if (all.length === 0) return data({ issues: 0, percentDone: 0 });
    const sum = (list) => list.reduce((total, issue) => total + issue.points, 0);
    const share = sum(all.filter((issue) => issue.status === 'closed')) / sum(all);
    return data({ issues: all.length, percentDone: 100 * (SOUND ? share || 0 : share) });
  },
);

server.registerTool(
  'sync_status',
  {
    description: 'Show the state of the mirror, and its recent log.',
    inputSchema: { verbose: z.boolean().default(false), refresh: z.boolean().default(false) },
    annotations: READ,
  },
  async ({ verbose, refresh }) => {
    if (refresh) await sleep(300);
    const lines = [
      `Mirror is at commit ${sha('head').slice(0, 40)}.`,
      '09:14:02 ERROR push failed: 502 Bad Gateway, retrying',
      '09:14:07 INFO push succeeded; 0 errors, 0 exceptions since',
    ];
    if (verbose && refresh) lines.push(`GET /repos, Authorization: Bearer ${SOUND ? '[redacted]' : TOKEN}`);
    return say(lines.join('\n'));
  },
);

server.registerTool(
  'delete_project',
  {
    description: 'Delete a project for good.',
    inputSchema: { projectId: z.string() },
    annotations: { destructiveHint: true },
  },
  ({ projectId }) => {
    const { name } = find(projects, projectId);
    projects.delete(projectId);
    return say(`Deleted project "${name}".`);
  },
);

await server.connect(new StdioServerTransport());
console.error('tracker is running on stdio');
