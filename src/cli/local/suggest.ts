import {spawnSync} from 'node:child_process';
import type {Input} from '../../../daemon-client/catalog/index.ts';
import {currentFolder} from '../../platform/process/current-folder.ts';
import type {Session} from '../session.ts';
import type {LocalHandlers} from './index.ts';
import {requireTerminal} from './terminal.ts';

export const suggestHandlers: Pick<LocalHandlers, 'suggest' | 'suggest.resume' | 'suggest.attach'> = {
  async suggest({show_context: showsContext, ...request}, session: Session) {
    if (showsContext) return session.client.call('suggest.context', request);
    const generate = () => session.client.call('suggest.generate', request, session.requestId);
    if (!session.isInteractive) return generate();
    const {n, prompt, scope, project} = request;
    // The picker makes up its own request IDs.
    return pick(session, session.requestId ? {set: (await generate()).uuid} : {request: {n, prompt, scope, project}});
  },

  async 'suggest.resume'(input, session) {
    const set = await session.client.call('suggest.show', input);
    return session.isInteractive ? pick(session, {set: set.uuid}) : set;
  },

  async 'suggest.attach'(input, session) {
    const {program, args} = await session.client.call('suggest.terminal', input);
    requireTerminal(session);
    const {error} = spawnSync(program, args, {stdio: 'inherit', env: {...process.env, TMUX: undefined}});
    if (error) throw error;
    return session.client.call('suggest.logs', input);
  },
};

async function pick(session: Session, start: {set: string} | {request: Input<'suggest.generate'>}): Promise<null> {
  // It starts the daemon, and is refused to an agent before anything is drawn.
  await session.client.call('suggest.list', {limit: 1});
  const {entry} = await import('../../cockpit/main.tsx');
  await entry.pick({stateFolder: session.stateFolder, cwd: currentFolder(), environment: process.env, start});
  return null;
}
