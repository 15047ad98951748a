import type {Output} from '../../../daemon-client/catalog/index.ts';
import type {FeedEvent} from '../../../daemon-client/records/feed.ts';
import type {Project} from '../../../daemon-client/records/project.ts';
import {age, clockTime, count, oneLine} from '../../../daemon-client/text.ts';
import type {Printers} from './result.ts';
import {facts, table, warningLines} from './table.ts';

const GLYPHS = {ok: '✓', warning: '!', problem: '✗'};

export const systemPrinters: Printers = {
  status,
  feed: (events) => events.map(feedLine).join('\n'),
  up: resumed,
  restart: resumed,
  down: ({stopped, kept_machines: kept = []}) =>
    [
      `Stopped ${count(stopped.length, 'agent')} and the daemon.${stopped.length > 0 ? ' `caco up` resumes them.' : ''}`,
      ...kept.map(({name, problem}) => `The machine ${name} is still there: ${problem ?? 'a landing is under way'}`),
    ].join('\n'),
  backup: ({folder, agents, warnings}) =>
    withWarnings(
      `${folder} has a backup of ${count(agents, 'agent')}. It holds your keys, so keep it private.`,
      warnings,
    ),
  'backup.restore': ({created_at: at, agents, warnings}) =>
    withWarnings(
      `Restored ${count(agents, 'agent')}, as of ${at}. \`caco up\` resumes those that were live.`,
      warnings,
    ),
  'daemon.start': (started) => (started ? status(started) : 'The daemon is running. Ctrl+C ends it.'),
  'daemon.restart': status,
  'daemon.stop': (outcome) => (outcome.was_running ? 'The daemon has stopped. Agents keep running.' : 'No daemon ran.'),
  'config.validate': ({files, warnings}) =>
    files.length === 0
      ? 'There is no config file, so the defaults apply.'
      : [...warningLines(warnings), ...files.map((file) => `${file} is valid`)].join('\n'),
  'config.show': async (config) => (await import('yaml')).stringify(config).trimEnd(),
  doctor: checkLines,
  completion: ({text}) => text,
  'project.add': ({name, remote}) => `${name} is a project, from ${remote}`,
  'project.list': projectTable,
  'project.move': ({name, remote}) => `${name} is now at ${remote}`,
  'project.trust': ({name, trusted}) => `${name} is ${trusted ? 'trusted' : 'not trusted'}`,
  'project.remove': ({name}) => `${name} is forgotten. Its repository and its agents' files stay.`,
};

export function feedLine({at, text}: FeedEvent): string {
  return `${clockTime(at)} ${oneLine(text)}`;
}

export function checkLines(checks: Output<'doctor'>): string {
  const entries = checks.map(({name, status: verdict, detail, fix}): [string, string] => [
    `${GLYPHS[verdict]} ${name}`,
    fix ? `${detail}\nfix: ${fix}` : detail,
  ]);
  return facts(Object.fromEntries(entries));
}

function status({node, daemon, agents, projects, ...rest}: Output<'status'>): string {
  const byState = Object.entries(agents).map(([state, amount]) => `${amount} ${state}`);
  return facts({
    node,
    daemon: `${daemon.version}, pid ${daemon.pid}, up ${age(daemon.started_at, Date.now())}`,
    state: rest.state_folder,
    projects,
    agents: byState.join(', ') || 'none',
    inbox: rest.choices > 0 ? `${rest.choices} to answer; see \`caco choices list\`` : null,
    'rate limits': rest.incidents.map(({provider, status: course}) => `${provider}, ${course}`).join('; '),
    'config error': rest.config_error,
  });
}

function resumed(outcome: Output<'up'>): string {
  const failures = outcome.failed.map(({id, reason}) => `${id} was not resumed: ${reason}`);
  return [`The daemon is up, and resumed ${count(outcome.resumed.length, 'agent')}.`, ...failures].join('\n');
}

function projectTable(projects: readonly Project[]): string {
  if (projects.length === 0) return 'No projects. Run `caco` in a git repository, or `caco project add URL_OR_PATH`.';
  const rows = projects.map(({name, trusted, remote}) => [name, trusted ? 'yes' : 'no', remote]);
  const warnings = projects
    .filter(({is_missing: isMissing}) => isMissing)
    .map(({name}) => `The repository of ${name} is gone. If it was moved, run \`caco project move ${name} PATH\`.`);
  return withWarnings(table([['NAME', 'TRUSTED', 'REMOTE'], ...rows]), warnings);
}

function withWarnings(line: string, warnings: readonly string[]): string {
  return [line, ...warningLines(warnings)].join('\n');
}
