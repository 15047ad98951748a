import {Refusal} from '../../../../daemon-client/errors.ts';
import type {ProjectRow} from '../../checkouts/projects.ts';
import type {Layer, Stack} from './layers.ts';
import type {ProfileFile} from './profile-file.ts';

type Project = Pick<ProjectRow, 'id' | 'trusted'>;

const LOOSE_MODES = ['acceptEdits', 'auto', 'bypassPermissions'];

/**
 * A repository's profile may run a command, start a server or loosen approvals only from the target branch of a trusted
 * project. That holds for what it gets from a mixin too, even one of the operator's. What an agent can work without is
 * left out, with a warning. The rest is refused.
 */
export function withinTrust(stack: Stack, project: Project): Stack {
  const isDoubtful = ({origin}: Layer) => origin === 'uncommitted' || (origin === 'target_branch' && !project.trusted);
  const layers = stack.layers.map((layer) => {
    const culprit = withNamers(layer).find(isDoubtful);
    if (!culprit) return layer;

    const subject = `The repository's profile ${culprit.file.source}`;
    const through = culprit === layer ? '' : `, through its mixin ${layer.file.name}`;
    const guidance = guidanceFor(culprit, project);
    const power = essentialPowerOf(layer.file);
    if (power) throw new Refusal('project_untrusted', `${subject} ${power}${through}`, {guidance, project: project.id});

    const {file, leftOut} = disarmed(layer.file);
    if (leftOut.length === 0) return layer;
    const warning = `${subject} sets ${leftOut.join(', ')}${through}, which needs trust and was left out. ${guidance}`;
    return {...layer, file: {...file, warnings: [...file.warnings, warning]}};
  });
  return {...stack, layers};
}

function guidanceFor({origin}: Layer, {id, trusted}: Project): string {
  const trust = `run \`caco project trust ${id}\``;
  return origin === 'uncommitted'
    ? `Commit it on the base branch${trusted ? '' : `, and ${trust}`}. To try it, use --profile-path.`
    : `Read it, and if you agree, ${trust}.`;
}

function essentialPowerOf({command, hooks, permissions}: ProfileFile): string | undefined {
  if (command || hooks.before_complete.length + hooks.before_reintegration.length > 0) return 'runs a command';
  return permissions === 'bypass' ? 'switches off approvals' : undefined;
}

function disarmed(file: ProfileFile): {file: ProfileFile; leftOut: string[]} {
  const events = Object.entries<unknown[] | undefined>(file.hooks).filter(([, hooks]) => hooks?.length);
  // A server at a URL counts too: it is sent whatever variables the profile names.
  const servers = file.mcpServers.flatMap((item) => Object.entries(item));
  const isLoose = LOOSE_MODES.includes(file.permissionMode ?? '');
  return {
    file: {
      ...file,
      hooks: {...file.hooks, ...Object.fromEntries(events.map(([event]) => [event, []]))},
      mcpServers: [Object.fromEntries(servers.filter(([, defined]) => !defined))],
      permissionMode: isLoose ? undefined : file.permissionMode,
    },
    leftOut: [
      ...events.map(([event]) => `hooks.${event}`),
      ...servers.flatMap(([name, defined]) => (defined ? `mcpServers.${name}` : [])),
      ...(isLoose ? ['permissionMode'] : []),
    ],
  };
}

function withNamers(layer: Layer): Layer[] {
  const found = new Set([layer]);
  for (const {namedBy} of found) for (const namer of namedBy) found.add(namer);
  return [...found];
}
