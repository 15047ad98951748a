import type {Agent} from '../../../daemon-client/records/agent.ts';
import type {MissionStatus, MissionText} from '../../../daemon-client/records/mission.ts';
import {clockTime, oneLine} from '../../../daemon-client/text.ts';
import type {Printers} from './result.ts';
import {facts} from './table.ts';

const LINES_SHOWN = 10;
const NOTES_SHOWN = 5;

export const missionPrinters: Printers = {
  'agi.on': switched,
  'agi.off': switched,
  'agi.edit': ({version}) => `Saved, as version ${version}.`,
  'agi.context': ({text}) => text,
  'agi.note': () => 'Noted.',
  'agi.archive': ({folder, archived}) =>
    folder ? `Moved ${archived.join(', ')} to ${folder}` : 'There is no goal, plan or note to archive.',
  'agi.status': ({mission, folder, goal, plan, memory, notes, memories, progress}) =>
    facts({
      mode: mission?.status ?? 'off',
      worker: mission?.worker,
      waits: mission?.wait && `${mission.wait.reason}, until ${clockTime(mission.wait.next_wake_at)} at the latest`,
      folder,
      goal: startOf(goal),
      plan: startOf(plan),
      memory: startOf(memory),
      notes: listOf(notes),
      memories: listOf(memories),
      progress: progress
        .slice(-NOTES_SHOWN)
        .map(({at, text}) => `${clockTime(at)} ${text}`)
        .join('\n'),
    }),
};

function switched({name, mission}: Agent): string {
  return `${name} is ${mission?.status === 'on' ? 'an' : 'not an'} orchestrator.`;
}

function startOf({text}: MissionText): string {
  const lines = text.trim().split('\n');
  const more = lines.length > LINES_SHOWN ? [`… and ${lines.length - LINES_SHOWN} more`] : [];
  return [...lines.slice(0, LINES_SHOWN), ...more].join('\n') || '(none)';
}

function listOf(files: MissionStatus['notes']): string {
  return files.map(({file, heading}) => `${oneLine(file)}${heading && `: ${heading}`}`).join('\n');
}
