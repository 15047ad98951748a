import type {Wait, Worker} from '../../../daemon-client/records/worker.ts';
import {duration} from '../../../daemon-client/text.ts';
import type {Printers} from './result.ts';
import {facts, table} from './table.ts';

const waiting = ({waiting_for: what, seconds}: Wait) => `Waiting for ${what}, for at most ${duration(seconds)}`;
const inWords = ({name, state, reason}: Worker) => `${name} is ${state}: ${reason}`;

export const workerPrinters: Printers = {
  'agi.delegate': (worker) =>
    [inWords(worker), ...worker.warnings.map((text) => `Warning: ${text}`), waiting(worker)].join('\n'),

  'agi.workers': (workers) =>
    workers.length === 0
      ? 'It has no workers.'
      : table([
          ['NAME', 'STATE', 'PROFILE', 'AGENT', 'LATEST'],
          ...workers.map(({name, state, profile, agent_id: id, activity}) => [name, state, profile, id, activity]),
        ]),

  'agi.worker': ({name, state, reason, profile, agent_id: agent, activity, seq, steering, report}) => {
    const latest = `${seq} ${activity}`;
    const steered = steering && `${steering.acknowledged ? 'acknowledged' : steering.reason}: ${steering.text}`;
    const head = facts({name, state: `${state}: ${reason}`, profile, agent, latest, steering: steered});
    return report ? `${head}\n\n${report}` : head;
  },

  'agi.steer': ({name, id, acknowledged, reason}) =>
    acknowledged ? `${name} has acknowledged ${id}` : `${name} has not acknowledged ${id} yet: ${reason}`,

  'agi.control': ({workers, wait}) =>
    [...workers.map(inWords), ...(wait ? [waiting(wait)] : [])].join('\n') || 'No worker is queued or paused.',

  'wait-for-agent': waiting,
  'agi.sleep': waiting,
  'agi.trace': ({lines}) => lines.map(({seq, text}) => `${seq} ${text}`).join('\n'),
  'agi.stop': ({name}) => `The run of ${name} is stopped. Your next message resumes it.`,
};
