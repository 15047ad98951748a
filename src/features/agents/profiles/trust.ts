import {Refusal} from '../../../../daemon-client/errors.ts';
import type {ProjectRow} from '../../checkouts/projects.ts';
import type {Layer} from './layers.ts';
import type {ProfileFile} from './profile-file.ts';

/**
 * A repository's profile may run a command, start a server or loosen approvals only from the target branch of a trusted
 * project. That holds for what it gets from a mixin too, even one of the operator's.
 */
export function trustRefusal(
  layers: readonly Layer[],
  project: Pick<ProjectRow, 'id' | 'trusted'>,
): Refusal | undefined {
  const isDoubtful = ({origin}: Layer) => origin === 'uncommitted' || (origin === 'target_branch' && !project.trusted);
  for (const layer of layers) {
    const power = powerOf(layer.file);
    const culprit = power && withNamers(layer).find(isDoubtful);
    if (!culprit) continue;

    const through = culprit === layer ? '' : `, through its mixin ${layer.file.name}`;
    const trust = `run \`caco project trust ${project.id}\``;
    return new Refusal('project_untrusted', `The repository's profile ${culprit.file.source} ${power}${through}`, {
      guidance:
        culprit.origin === 'uncommitted'
          ? `Commit it on the base branch${project.trusted ? '' : `, and ${trust}`}. To try it, use --profile-path.`
          : `Read it, and if you agree, ${trust}.`,
      project: project.id,
    });
  }
  return undefined;
}

function powerOf({command, hooks, mcpServers, permissions, permissionMode}: ProfileFile): string | undefined {
  if (command || Object.values(hooks).flat().length > 0) return 'runs a command';
  // A server at a URL is sent whatever variables the profile names.
  if (mcpServers.some((servers) => Object.values(servers).some(Boolean))) return 'starts an MCP server';
  if (permissions === 'bypass' || permissionMode === 'bypassPermissions') return 'switches off approvals';
  return permissionMode === 'acceptEdits' || permissionMode === 'auto' ? 'loosens approvals' : undefined;
}

function withNamers(layer: Layer): Layer[] {
  const found = new Set([layer]);
  for (const {namedBy} of found) for (const namer of namedBy) found.add(namer);
  return [...found];
}
