import {hash} from 'node:crypto';
import type {Declaration} from '../../platform/config/persistent-schema.ts';
import type {Config} from '../../platform/config/schema.ts';
import type {AgentRow} from './rows.ts';

/** The entries of `agents.persistent` that are this node's, by name. */
export function declarationsOf({agents, node}: Config): [name: string, Declaration][] {
  return Object.entries(agents.persistent).filter(([, declared]) => (declared.node ?? node) === node);
}

/** An agent whose declaration has been taken out of the config is an ordinary one, until that is put back. */
export function declarationOf(config: Config, {persistent}: Pick<AgentRow, 'persistent'>): Declaration | undefined {
  return persistent === null ? undefined : declarationsOf(config).find(([name]) => name === persistent)?.[1];
}

/** It names whichever agent stands for the declaration. */
export function declarationId(node: string, name: string): string {
  return `persistent-${hash('sha256', `${node}:${name}`).slice(0, 8)}`;
}
