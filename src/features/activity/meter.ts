import type {Logger} from 'pino';
import {readUsage} from '../../platform/usage/index.ts';
import type {AgentTable} from '../agents/agent-table.ts';
import type {Ledger} from './ledger.ts';
import {readSignal} from './signal.ts';

/** A CLI writes its transcript a little after its hook has fired. */
const DELAY_MS = 1000;

export interface Meter {
  /** To be called when an agent may have used its model. */
  soon: (id: string) => void;
  /** To be called before an agent is given another transcript. */
  now: (id: string) => void;
}

/** Reads what an agent's transcript has gained. */
export function meter(agents: AgentTable, ledger: Ledger, log: Logger): Meter {
  const due = new Set<string>();

  function read(id: string): void {
    due.delete(id);
    const {type, transcript} = agents.get(id);
    if (!transcript) return;
    try {
      const cursor = ledger.cursor(id, transcript);
      const reading = readUsage(type, transcript, cursor);
      if (reading.cursor === cursor) return;
      const {contextWindow = null} = readSignal(agents.runOf(id).signal);
      const context = reading.context && {...reading.context, window: reading.context.window ?? contextWindow};
      ledger.record(id, transcript, {...reading, context});
      // Until a reading finds nothing new, more may be on its way.
      schedule(id, reading.hasMore ? 0 : DELAY_MS);
    } catch (err) {
      log.warn({err, agent: id}, 'a transcript could not be read');
    }
  }

  function schedule(id: string, delayMs = DELAY_MS): void {
    if (due.has(id)) return;
    due.add(id);
    setTimeout(read, delayMs, id);
  }
  return {soon: (id) => schedule(id), now: read};
}
