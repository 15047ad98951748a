import {existsSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import type {Context, Pi} from './api.ts';
import type {Reporter} from './reporter.ts';

/** Records a heartbeat that has no prompt in pi's session, where the model never sees it, and tells the daemon. */
export function takeHeartbeat(pi: Pi, folder: string, reporter: Reporter, context: Context): void {
  const file = join(folder, 'heartbeat');
  if (!existsSync(file)) return;
  rmSync(file);
  pi.appendEntry('caco-heartbeat', {at: new Date().toISOString()});
  reporter.tell(context, {event: 'heartbeat'});
}
