import {reveal} from '../agents/selection.ts';
import {openPrompt} from '../dialogs/prompt.ts';
import {whenKnown} from '../stores/fleet.ts';
import {notify} from '../stores/notice.ts';
import {agentEnvironment} from '../stores/spawn-options.ts';
import {surroundings} from '../stores/surroundings.ts';
import {isAtRest} from '../stores/ui.ts';
import type {Action} from './action.ts';

async function register(pane: string): Promise<void> {
  const {id, name} = await surroundings.daemon.call('agent.register', {pane, environment: agentEnvironment()});
  notify(`Borrowed ${pane} as ${name}`);
  whenKnown(id, () => isAtRest() && reveal(id));
}

export const registerAction: Action = {
  id: 'register',
  keys: [],
  summary: 'Register: borrow a tmux or Herdr pane',
  run: () => openPrompt('Borrow a pane', "tmux's %3 or work:0.1, or Herdr's w1:p2", register),
};
