import type {Agent, AgentType} from '../../../daemon-client/records/agent.ts';
import type {ProcessState} from '../../platform/process/process-table.ts';
import type {Trouble} from '../../platform/runtimes/runtime.ts';
import type {Reading} from '../../platform/screens/reading.ts';
import type {Signal} from './signal.ts';

/** All that is known of a live run. Each age comes from a clock that neither jumps nor counts sleep. */
export interface Facts {
  type: AgentType;
  /** The last verdict. */
  before: Agent['activity'];
  signal: Signal;
  signalAgeMs: number;
  reading: Reading | undefined;
  /** Since the text above the input box last changed. */
  stillMs: number;
  /** That text changes again and again. */
  isRestless: boolean;
  /** Since a hook fired, or the screen gained more than a spinner's turn. */
  silentMs: number;
  staleAfterMs: number;
  /** What the screen shows, or showed between two retries of the turn that is under way. */
  shownTrouble: Trouble | undefined;
  process: ProcessState | undefined;
  unmergedFiles: readonly string[];
}
