import type {Protocol} from '../hosts/none/protocol.ts';
import {PiRpc} from '../runtimes/pi/rpc-protocol.ts';
import {CommandOutput} from './command-output.ts';
import {savedPrompt, savedTurn} from './turn-files.ts';

/** What the run in this folder speaks. A run with no pane that is not a turn is pi's. */
export function protocolFor(folder: string): Protocol {
  return savedTurn(folder)?.tool === 'command' ? new CommandOutput(savedPrompt(folder)) : new PiRpc();
}
