import {spawnSync} from 'node:child_process';
import type {Session} from '../session.ts';
import type {LocalHandlers} from './index.ts';
import {requireTerminal} from './terminal.ts';

export const suggestHandlers: Pick<LocalHandlers, 'suggest' | 'suggest.resume' | 'suggest.attach'> = {
  suggest({show_context: showsContext, ...request}, session: Session) {
    if (showsContext) return session.client.call('suggest.context', request);
    return session.client.call('suggest.generate', request, session.requestId);
  },

  'suggest.resume': (input, session) => session.client.call('suggest.show', input),

  async 'suggest.attach'(input, session) {
    const {program, args} = await session.client.call('suggest.terminal', input);
    requireTerminal(session);
    const {error} = spawnSync(program, args, {stdio: 'inherit', env: {...process.env, TMUX: undefined}});
    if (error) throw error;
    return null;
  },
};
