import {lstatSync, realpathSync} from 'node:fs';
import {basename, dirname, isAbsolute} from 'node:path';
import {Refusal} from '../../../../daemon-client/errors.ts';
import {lookUp} from '../../../platform/files/look-up.ts';
import type {Request} from '../../../platform/runtimes/runtime.ts';
import type {Selector} from '../../agents/directory.ts';
import type {AgentRow} from '../../agents/rows.ts';
import type {Caller, Handlers} from '../../feature.ts';
import {ASK, ChildFiles, RESULT} from './child-files.ts';
import {resultGate} from './gates.ts';
import type {HerdNeeds} from './handlers.ts';
import {isAtWork} from './herd-table.ts';

/** A child that has no tool to write with, or whose sandbox ends at its checkout, has the daemon write its two files. */
export function childHandlers({stateFolder, directory, herd, kin, questions, shepherd}: HerdNeeds): Handlers {
  async function atWork(selector: Selector, caller: Caller): Promise<AgentRow> {
    const agent = await kin.itself(selector, caller);
    if (isAtWork(herd.get(agent.id))) return agent;
    throw new Refusal('child_invalid_state', `${agent.name} has its outcome already`, {
      guidance: 'End your turn. More work would come as a message.',
    });
  }

  return {
    async 'agent.result'({text, ...selector}, {caller}) {
      const agent = await atWork(selector, caller);
      new ChildFiles(stateFolder, agent).write(RESULT, text);
      questions.unblock(agent, 'it reported without an answer');
      shepherd.visit(agent.id);
      const findings = resultGate(text);
      return {verdict: findings.length > 0 ? 'suspect' : 'ok', findings};
    },

    async 'agent.ask'({question, ...selector}, {caller}) {
      const agent = await atWork(selector, caller);
      new ChildFiles(stateFolder, agent).write(ASK, `${JSON.stringify({question})}\n`);
      shepherd.visit(agent.id);
      return directory.describe(agent.id);
    },
  };
}

/** The two files lie outside the checkout, so a CLI would ask the operator before it wrote one. */
export function writesOwnFile(stateFolder: string, agent: AgentRow, request: Request): boolean {
  if (agent.child_policy !== 'herd' || request.kind !== 'permission' || !/^(write|edit)$/i.test(request.tool))
    return false;
  const {subject: file} = request;
  const {folder} = new ChildFiles(stateFolder, agent);
  if (!isAbsolute(file) || ![RESULT, ASK].includes(basename(file)) || !lookUp(folder)) return false;
  if (![folder, realpathSync(folder)].includes(dirname(file))) return false;
  return [folder, file].every((path) => !lstatSync(path, {throwIfNoEntry: false})?.isSymbolicLink());
}
