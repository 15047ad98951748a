import {join} from 'node:path';
import {writeFile} from '../../files/write-file.ts';
import {hasFlag} from '../arguments.ts';
import type {Launch, LaunchPlan, Runtime} from '../runtime.ts';
import {pi} from './index.ts';

const OTHER_MODES = ['--mode', '--print', '-p'];

/** In RPC mode pi takes no prompt as an argument, so the first one waits for the extension like any message. */
async function planRpc(launch: Launch): Promise<LaunchPlan> {
  if (hasFlag(launch.args, ...OTHER_MODES)) {
    throw new Error(`An agent with no pane runs in pi's RPC mode, so it cannot take ${OTHER_MODES.join(', ')}`);
  }
  const plan = await pi.plan({...launch, prompt: '', args: ['--mode', 'rpc', ...launch.args]});
  const hasPrompt = launch.prompt.trim() !== '';
  if (hasPrompt) writeFile(join(launch.runFolder, 'messages', 'first.txt'), launch.prompt);
  return {...plan, environment: {...plan.environment, CACO_PI_FIRST_PROMPT: hasPrompt ? 'waiting' : 'no'}};
}

const withPane: Runtime = {...pi, variantOf: 'pi'};
const withoutPane: Runtime = {...withPane, plan: planRpc};

/** The other ways to run pi. When each one runs, and how messages reach it, is not the runtime's concern. */
export const piVariants = {
  'pi-paratenic': withPane,
  pico: withoutPane,
  'pi-on-demand': withoutPane,
  'pico-on-demand': withoutPane,
  'pi-daemon': withoutPane,
};
