import type {ClientOperationName, Output, ParsedInput} from '../../../daemon-client/catalog/index.ts';
import type {Session} from '../session.ts';
import {daemonHandlers} from './daemon.ts';

export type LocalHandlers = {
  [Name in ClientOperationName]: (input: ParsedInput<Name>, session: Session) => Output<Name> | Promise<Output<Name>>;
};

/** The operations that run in the client. Those that start or end the daemon load nothing for the others. */
export async function localHandler(name: ClientOperationName): Promise<LocalHandlers[ClientOperationName]> {
  const ofDaemon: Partial<LocalHandlers> = daemonHandlers;
  if (ofDaemon[name]) return ofDaemon[name];
  const handlers: LocalHandlers = {...daemonHandlers, ...(await import('./tools.ts')).toolHandlers};
  return handlers[name];
}
