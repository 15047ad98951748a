import type {Protocol} from '../hosts/none/protocol.ts';
import {PiRpc} from '../runtimes/pi/rpc-protocol.ts';
import {CommandOutput} from './command-output.ts';
import {RunnerOutput} from './runner-output.ts';
import {savedPrompt, savedTurn} from './turn-files.ts';

/** What the run in this folder speaks. A run with no pane that is not a turn is pi's. */
export function protocolFor(folder: string): Protocol {
  const tool = savedTurn(folder)?.tool ?? 'pi';
  if (tool === 'pi') return new PiRpc();
  return new (tool === 'command' ? CommandOutput : RunnerOutput)(savedPrompt(folder));
}
