import {Refusal} from '../../../../daemon-client/errors.ts';
import type {Directory} from '../../agents/directory.ts';

export interface Scope {
  /** `global`, `project:NAME` or `node:NAME`. */
  name: string;
  project?: string;
}

interface Asked {
  scope?: string | undefined;
  project?: string | undefined;
  cwd?: string | undefined;
}

export async function chooseScope({scope, project, cwd}: Asked, node: string, directory: Directory): Promise<Scope> {
  const text = scope ?? (project ? 'project' : 'global');
  const [, word, name] = /^(project|node|global$)(?::(.+))?$/i.exec(text) ?? [];
  const kind = word?.toLowerCase();
  const guidance = 'A scope is global, project, project:NAME, node or node:NAME.';
  if (!kind) throw new Refusal('invalid_request', `${text} is not a scope`, {guidance});
  if (project && (kind !== 'project' || (name ?? project) !== project)) {
    throw new Refusal('invalid_request', `The scope ${text} is not the project ${project}`, {guidance: 'Give one.'});
  }

  if (kind === 'global') return {name: kind};
  if (kind === 'project') {
    const chosen = await directory.chooseProject({project: name ?? project, cwd}, {kind: 'operator'});
    return {name: `project:${chosen}`, project: chosen};
  }
  if ((name ?? node) === node) return {name: `node:${node}`};
  throw new Refusal('node_not_found', `There is no node named ${name}`, {guidance: `This node is ${node}.`});
}
